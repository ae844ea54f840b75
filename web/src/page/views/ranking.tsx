// What came of a user's kernel: for each problem size, the winner and then all the configurations.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { badge } from "../../report/dom";
import { fieldsText, si } from "../../report/format";
import { probe, type Result, type Row } from "../../report/result";
import type { Cell } from "../../report/table";
import type { Desk, Ranking } from "../core";
import type { Entry } from "../state";
import { Table } from "./table";

/** A sweep may have thousands of rows. The saved file has them all. */
const maxRows = 50;

/** The core's messages name a flag of the command. */
const withoutFlag = (message: string): string => message.replace(" (see --timeout)", "");

function configurationOf(row: Row, { problem }: Ranking): string {
  return fieldsText(Object.fromEntries(Object.entries(row.params).filter(([name]) => !(name in problem)))) || row.id;
}

function Winner({ result, ranking }: { result: Result; ranking: Ranking }): JSX.Element {
  const [first] = ranking.timed;
  const row = first && result.results[first.row];
  const wrong = ranking.untimed.filter((index) => result.results[index]?.status === "wrong").length;
  const warning = wrong > 0 && <p class="bad">{wrong} of the configurations gave a wrong answer.</p>;
  if (!row) {
    return <div class="card banner bad"><span class="mark" aria-hidden="true">✕</span><div><h2>No winner</h2><p>No configuration was timed.</p>{warning}</div></div>;
  }
  const verified = row.status === "ok";
  return (
    <div class={`card banner winner ${verified && wrong === 0 ? "good" : "caution"}`}>
      <span class="mark" aria-hidden="true">{verified ? "✓" : "!"}</span>
      <div>
        <h2>{ranking.tied > 1 ? `Tie of ${String(ranking.tied)}, led by` : "Winner:"} {configurationOf(row, ranking)}{verified ? "" : " (unverified)"}</h2>
        <p>One run takes {si(first.seconds, "s")}{row.better === "higher" && `, which is ${si(row.value ?? 0, row.unit)}`}.{row.bound_by && ` It is bound by ${row.bound_by}.`}</p>
        {[row.ceiling, row.other_ceiling].map((ceiling) => {
          const limit = ceiling && probe(result, ceiling.id);
          return limit && ceiling.share !== undefined && (
            <p key={ceiling.id} class="share">
              <progress value={ceiling.share} aria-label={ceiling.id} />
              <span>{(100 * ceiling.share).toFixed(0)}% of this device's {ceiling.id} ({si(limit.value, limit.unit)})</span>
            </p>
          );
        })}
        {!row.ceiling && <p>Give the spec its operations and bytes to see the share of the device's ceilings.</p>}
        {!verified && !row.notes?.some((note) => note.startsWith("unverified")) && <p>The spec gives no right answer, so a wrong kernel can win.</p>}
        {row.notes?.map((note) => <p key={note} class="remark">{note}</p>)}
        {warning}
      </div>
    </div>
  );
}

function Configurations({ result, ranking }: { result: Result; ranking: Ranking }): JSX.Element {
  const best = ranking.timed[0]?.seconds ?? 1;
  const failed = (row?: Row): boolean => row?.status === "wrong" || row?.status === "error";
  const untimed = ranking.untimed.toSorted((a, b) => Number(failed(result.results[b])) - Number(failed(result.results[a])));
  const lines = [...ranking.timed.slice(0, maxRows), ...untimed.slice(0, maxRows).map((row) => ({ row, seconds: undefined }))];
  const more = ranking.timed.length + untimed.length - lines.length;
  const rows = (): Cell[][] => lines.flatMap(({ row: index, seconds }, place) => {
    const row = result.results[index];
    const timed = (shown: string): Cell => (seconds === undefined ? { shown: "", key: undefined } : { shown, key: place });
    return row ? [[
      timed(place < ranking.tied && ranking.tied > 1 ? "=1" : String(place + 1)),
      configurationOf(row, ranking),
      timed(si(seconds ?? 0, "s")),
      timed(`${((seconds ?? 0) / best).toFixed(2)}×`),
      badge(row.status),
      withoutFlag(row.reason?.split("\n")[0] ?? row.notes?.join("; ") ?? ""),
    ]] : [];
  });
  return (
    <div class="card ranking">
      <Table heads={["place", "configuration", "one run", "against the winner", "status", "remarks"]} rows={rows} source={ranking} />
      {more > 0 && <p class="note">The saved file has {more} more.</p>}
    </div>
  );
}

export function Rankings({ desk, entry: { name, text, result } }: { desk: Desk; entry: Entry }): JSX.Element {
  const rankings = useMemo(() => desk.rank({ name, text }), [text]);
  return (
    <div id="ranking">
      {!result.complete && (
        <p class="card obstacle" role="alert">
          {result.failure === "interrupted" ? "The job was stopped before its end." : `The job ended early: ${withoutFlag(result.failure ?? "")}. A kernel may have hung.`}
        </p>
      )}
      {result.adapter?.software && <p class="note">This is a software adapter, so the result describes the CPU and not a GPU.</p>}
      {rankings.map((ranking) => (
        <section key={ranking.id + fieldsText(ranking.problem)}>
          <h3>{ranking.id} {fieldsText(ranking.problem)}</h3>
          <Winner result={result} ranking={ranking} />
          <Configurations result={result} ranking={ranking} />
        </section>
      ))}
    </div>
  );
}
