// Two results, row by row. It shows what `gpuassay compare` finds.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { ratioCell } from "../../report/changes";
import { element } from "../../report/dom";
import { deviceTitle, groupBy, runtimeOf } from "../../report/result";
import type { Cell } from "../../report/table";
import { linkTo } from "../address";
import type { Comparison, Desk } from "../core";
import type { Entry } from "../state";
import { speedInWords } from "./overview";
import { Actions, dateOf, Report } from "./report";
import { Table } from "./table";

const verdicts = new Map([
  ["too_noisy", "too noisy to tell"],
  ["added", "only in the second"],
  ["lost", "only in the baseline"],
  ["no_longer_ok", "measured only in the baseline"],
  ["fixed", "measured only in the second"],
  ["unmeasured", "measured in neither"],
]);

function toneOfChange({ verdict }: Comparison["rows"][number]): string {
  return verdict === "faster" ? "good" : verdict === "slower" || verdict === "wrong" ? "bad" : "faint";
}

function cellsOf(row: Comparison["rows"][number]): Cell[] {
  const isClear = row.best_ratio && (row.verdict === "faster" || row.verdict === "slower") && Math.abs(Math.log(row.best_ratio)) >= 0.05;
  const words = isClear ? speedInWords(1 / (row.best_ratio ?? 1)) : (verdicts.get(row.verdict) ?? row.verdict);
  return [row.label, element(`span.${toneOfChange(row)}`, words), row.before, row.after, ratioCell(row.best_ratio), ratioCell(row.sustained_ratio)];
}

function Side({ role, entry }: { role: string; entry: Entry }): JSX.Element {
  return (
    <div class="card">
      <p class="note">{role}</p>
      <h2><a href={linkTo("results", { open: entry.id })}>{deviceTitle(entry.result)}</a></h2>
      <p class="note">{runtimeOf(entry.result)} · {dateOf(entry.result)}</p>
    </div>
  );
}

export function ComparisonPage({ desk, before, after }: { desk: Desk; before: Entry; after: Entry }): JSX.Element {
  const { rows, warnings } = useMemo(
    () => desk.compare({ name: before.name, text: before.text }, { name: after.name, text: after.text }),
    [before.text, after.text],
  );
  return (
    <article class="result" id="comparison">
      <div class="spread heading">
        <h1>Comparison</h1>
        <div class="actions">
          <a class="button" href={linkTo("results", { before: after.id, after: before.id })}>Swap</a>
          <Actions desk={desk} entries={[before, after]} />
        </div>
      </div>
      <div class="sides"><Side role="Baseline" entry={before} /><Side role="Second" entry={after} /></div>
      <div class="card">
        <p class="verdict">
          {groupBy(rows, (row) => row.verdict).map(([verdict, all]) => (
            <span key={verdict} class={`badge ${toneOfChange(all[0])}`}>{all.length} {verdicts.get(verdict) ?? verdict}</span>
          ))}
        </p>
        <ul class="note warnings">{warnings.map((warning) => <li key={warning}>{warning}</li>)}</ul>
        <div class="scroll tall" tabIndex={0} role="region" aria-label="The rows of both results">
          <Table heads={["benchmark", "the second is", "baseline", "second", "best time", "sustained time"]} rows={() => rows.map(cellsOf)} source={rows} />
        </div>
      </div>
      <Report desk={desk} entries={[before, after]} comparedElsewhere />
    </article>
  );
}
