// One result: the verdict and the overview for anyone, then the whole report and its methods.
import type { ComponentChildren, JSX } from "preact";

import { deviceTitle, runtimeOf } from "../../report/result";
import type { Entry, State } from "../state";
import { Methods } from "./methods";
import { Overview } from "./overview";
import { Rankings } from "./ranking";
import { Actions, dateOf, Report } from "./report";
import { Problems, Verdict } from "./verdict";

export function ResultPage({ state, entry, children }: { state: State; entry: Entry; children?: ComponentChildren }): JSX.Element {
  const { result } = entry;
  const { desk } = state;
  const isEmpty = !result.adapter;
  return (
    <article class="result">
      <div class="spread heading">
        <div>
          <h1>{deviceTitle(result)}</h1>
          <p class="note">{runtimeOf(result)} · {dateOf(result)}</p>
        </div>
        <div class="actions">{children}{desk && <Actions desk={desk} entries={[entry]} />}</div>
      </div>
      {result.kind === "kernel" ? desk && <Rankings desk={desk} entry={entry} /> : <Verdict result={result} />}
      {desk && result.kind !== "kernel" && <Problems desk={desk} entry={entry} />}
      {desk && result.kind === "run" && <Overview desk={desk} entry={entry} references={state.entries.filter(({ home }) => home === "reference")} />}
      {desk && !isEmpty && <Report desk={desk} entries={[entry]} />}
      {desk && !isEmpty && <Methods desk={desk} result={result} />}
    </article>
  );
}
