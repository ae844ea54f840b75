// What the device is good at, beside the reference devices. analysis/profile.cpp does the judging.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { colour } from "../../report/chart";
import { si } from "../../report/format";
import { deviceTitle, groupBy, type Result } from "../../report/result";
import { linkTo } from "../address";
import type { Desk } from "../core";
import type { Entry } from "../state";

const units = new Map([
  ["FLOP/s", "operations a second"],
  ["OP/s", "operations a second"],
  ["B/s", "bytes a second"],
  ["key/s", "keys a second"],
  ["arc/s", "links a second"],
  ["sample/s", "pixels a second"],
]);

/** "66 trillion operations a second" */
function inWords(value: number, unit: string): [figure: string, unit: string] {
  const words = units.get(unit);
  if (!words) return [si(value, unit), "from asking to the answer"];
  return [value.toLocaleString("en", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 3 }), words];
}

export function speedInWords(speed: number): string {
  const times = (factor: number): string => `${factor.toLocaleString("en", { maximumSignificantDigits: factor < 2 ? 3 : 2 })}×`;
  if (Math.abs(Math.log(speed)) < 0.05) return "about as fast";
  return speed > 1 ? `${times(speed)} faster` : `${times(1 / speed)} slower`;
}

/**
 * The results of each reference device, with GPUs first. Within a device, those that were measured
 * most like `own` come first, since the memory budget sets the size of the workloads.
 */
function devicesOf(references: Entry[], own: Result): [Entry, ...Entry[]][] {
  // Only the page leaves the host's name empty.
  const isFromPage = (result: Result): boolean => result.host === "";
  const likeness = ({ result }: Entry): number =>
    2 * Number(result.settings?.memory_budget_bytes === own.settings?.memory_budget_bytes) + Number(isFromPage(result) === isFromPage(own));
  return groupBy(references.toSorted((a, b) => likeness(b) - likeness(a)), ({ result }) => deviceTitle(result))
    .map(([, all]) => all)
    .sort(([a], [b]) => Number(a.result.adapter?.software) - Number(b.result.adapter?.software));
}

/** Marks on a line whose every step is the same factor in speed. This device's speed is 1. */
function Scale({ others }: { others: { speed: number; colour: string }[] }): JSX.Element {
  const places = [0, ...others.map(({ speed }) => -Math.log10(speed))];
  const high = Math.max(...places) + 0.1;
  const low = Math.min(high - 1, ...places) - 0.1;
  const left = (place: number): string => `${(100 * (place - low) / (high - low)).toFixed(1)}%`;
  return (
    <div class="scale" aria-hidden="true">
      <i class="own" style={{ left: left(0) }} />
      {others.map((other) => <i key={other.colour} style={{ left: left(-Math.log10(other.speed)), background: other.colour }} />)}
    </div>
  );
}

export function Overview({ desk, entry, references }: { desk: Desk; entry: Entry; references: Entry[] }): JSX.Element | null {
  const beside = useMemo(() => devicesOf(references, entry.result).map((all, index) => ({
    reference: all[0],
    title: deviceTitle(all[0].result),
    colour: colour(index + 1),
    profiles: all.map(({ name, text }) => desk.profile({ name: entry.name, text: entry.text }, { name, text })),
  })), [entry.text, references.length]);
  const first = beside[0]?.profiles[0] && { ...beside[0].profiles[0], title: beside[0].title };
  if (!first?.traits.length) return null;
  return (
    <section id="overview">
      <h2>What it is good at</h2>
      <p class="lead">
        {first.strongest
          ? <>Beside the {first.title}, this device does best at <strong>{first.strongest.toLowerCase()}</strong> and worst at <strong>{first.weakest.toLowerCase()}</strong>.</>
          : <>Beside the {first.title}, no kind of work clearly stands out.</>}
      </p>
      <p class="legend">
        <span><i class="own" />This device</span>
        {beside.map((one) => (
          <span key={one.title}><i style={{ background: one.colour }} /><a href={linkTo("results", { before: one.reference.id, after: entry.id })}>{one.title}</a></span>
        ))}
        <span class="faint">Further right is faster.</span>
      </p>
      <div class="traits">
        {first.traits.map((trait, index) => {
          const others = beside.flatMap(({ title, colour: own, profiles }) => {
            const speed = profiles.map(({ traits }) => traits[index]?.speed).find(Boolean);
            return speed === undefined ? [] : [{ title, colour: own, speed }];
          });
          const [figure, unit] = inWords(trait.value, trait.unit);
          return (
            <div key={trait.id} class="card trait">
              <h3>{trait.title}</h3>
              <p class="note">{trait.purpose}</p>
              <p class="figure" title={`${trait.id}: ${si(trait.value, trait.unit)}`}><strong>{figure}</strong> {unit}</p>
              <Scale others={others} />
              {others.map(({ title, speed }) => {
                const words = speedInWords(speed);
                return <p key={title} class="versus"><b>{words}</b> {words.startsWith("about") ? "as" : "than"} the {title}</p>;
              })}
            </div>
          );
        })}
      </div>
    </section>
  );
}
