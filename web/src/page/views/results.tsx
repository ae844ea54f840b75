// The Results view: the list of results, one of them, or a comparison of two.
import type { JSX } from "preact";

import { deviceTitle, runtimeOf } from "../../report/result";
import { linkTo } from "../address";
import { entryOf, remove, takeFiles } from "../entries";
import { update, type Entry, type State } from "../state";
import { ComparisonPage } from "./comparison";
import { dateOf } from "./report";
import { ResultPage } from "./result";

function Listed({ entry, picked }: { entry: Entry; picked: string[] }): JSX.Element {
  const { id, result, home } = entry;
  const title = deviceTitle(result);
  const isWrong = [...result.results, ...(result.checks ?? [])].some(({ status }) => status === "wrong" || status === "fail");
  const pick = (): void => { update({ picked: picked.includes(id) ? picked.filter((other) => other !== id) : [...picked.slice(-1), id] }); };
  return (
    <li>
      <input type="checkbox" checked={picked.includes(id)} onChange={pick} aria-label={`Compare ${title}, ${runtimeOf(result)}, ${dateOf(result)}`} />
      <div>
        <a href={linkTo("results", { open: id })}>{title}</a>{" "}
        {isWrong && <span class="badge bad">wrong answers</span>}{" "}
        {!result.complete && <span class="badge caution">incomplete</span>}{" "}
        {home === "memory" && <span class="badge caution">not stored</span>}
        <p class="note">{[result.kind, runtimeOf(result), dateOf(result), entry.name].filter(Boolean).join(" · ")}</p>
      </div>
      {home !== "reference" && <button type="button" aria-label={`Delete ${title}, ${dateOf(result)}`} onClick={() => void remove(entry)}>Delete</button>}
    </li>
  );
}

function List({ state }: { state: State }): JSX.Element {
  const { entries, picked, loaded } = state;
  const listOf = (some: Entry[]): JSX.Element => <ul class="card entries">{some.map((entry) => <Listed key={entry.id} entry={entry} picked={picked} />)}</ul>;
  const own = entries.filter(({ home }) => home !== "reference");
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    void takeFiles([...(currentTarget.files ?? [])]);
    currentTarget.value = "";
  };
  return (
    <div class="list">
      <h1>Results</h1>
      <label class="drop">
        <input type="file" multiple onChange={take} />
        <strong>Drop result files here, or choose them</strong>
        <span class="note">JSON that was saved by this page, or by a gpuassay command with --json</span>
      </label>
      <div class="spread picker">
        <p class="note">{["Tick two results to compare them.", "Tick one more.", "The one that you ticked first is the baseline."][picked.length]}</p>
        <button type="button" id="compare" class="primary" disabled={picked.length !== 2} onClick={() => (location.hash = linkTo("results", { before: picked[0], after: picked[1] }))}>Compare</button>
      </div>
      <section id="own">
        <h2>Kept in this browser</h2>
        {own.length > 0 && listOf(own)}
        {!loaded && <p class="card note">Reading the stored results…</p>}
        {loaded && own.length === 0 && <p class="card note">Nothing yet. <a href={linkTo("measure")}>Measure this device</a>, or drop in a file.</p>}
      </section>
      <section id="references">
        <h2>Reference devices</h2>
        {listOf(entries.filter(({ home }) => home === "reference"))}
      </section>
    </div>
  );
}

export function ResultsView({ state }: { state: State }): JSX.Element | null {
  const { open, before, after } = state.address.options;
  if (!open && !before && !after) return <List state={state} />;
  if (!state.loaded) return null;
  const [one, baseline, later] = [open, before, after].map(entryOf);
  if (one) return <ResultPage key={one.id} state={state} entry={one} />;
  if (baseline && later) return state.desk ? <ComparisonPage desk={state.desk} before={baseline} after={later} /> : null;
  return (
    <div class="start">
      <h1>That result is not in this browser</h1>
      <p class="lead">A link does not carry a result. Ask for its JSON file, and <a href={linkTo("results")}>drop that in</a>.</p>
    </div>
  );
}
