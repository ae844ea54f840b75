// Whether the device computed correctly, in plain words.
import type { JSX } from "preact";

import { toneOf } from "../../report/dom";
import { label } from "../../report/format";
import { adapterTitle, type Check, type Result } from "../../report/result";
import { linkTo } from "../address";
import type { Desk } from "../core";
import { copy } from "../sharing";
import type { Entry, Notice } from "../state";

function counted(count: number, one: string, many = `${one}s`): string {
  return `${String(count)} ${count === 1 ? one : many}`;
}

function verdictOf(result: Result): { tone: Notice["tone"]; title: string; details: string[] } {
  const all = [...result.results, ...(result.checks ?? [])];
  const count = (...statuses: string[]): number => all.filter(({ status }) => statuses.includes(status)).length;
  const noun = result.kind === "check" ? "check" : "program";
  const [right, wrong, deviating, broken] = [count("ok", "pass"), count("wrong", "fail"), count("deviation"), count("error")];
  const dropped = result.results.reduce((sum, row) => sum + (row.suspended_samples ?? 0), 0);
  const fall = Math.max(0, ...(result.checks ?? []).map((check) => check.throughput_fall ?? 0));
  const details = [
    fall > 0 && `Under full load, the throughput fell by up to ${(100 * fall).toFixed(0)}%.`,
    broken > 0 && `${counted(broken, noun)} could not run.`,
    result.complete && count("skipped") > 0 && `${counted(count("skipped"), `${noun} was`, `${noun}s were`)} skipped, for a feature or an amount of memory that is not available here.`,
    dropped > 0 && `${counted(dropped, "sample was", "samples were")} dropped because the tab was hidden or the machine slept.`,
    result.adapter?.software && "This is a software adapter, so the result describes the CPU and not a GPU.",
  ].filter((detail) => typeof detail === "string");

  const stopped = result.failure === "interrupted" ? "The job was stopped before its end." : `The job ended early: ${result.failure?.replace(" (see --timeout)", "") ?? ""}.`;
  if (!result.complete) details.unshift(stopped);
  if (wrong > 0) return { tone: "bad", title: "This device gave wrong answers", details: [`${counted(wrong, noun)} came out wrong, and ${String(right)} right.`, ...details] };
  if (result.self_check?.ok === false) return { tone: "bad", title: "This device gave wrong answers", details };
  if (!result.complete) {
    const kept = right > 0 ? [`${counted(right, noun)} had finished, with right answers, and ${right === 1 ? "is" : "are"} kept.`] : ["Nothing had finished."];
    return result.failure === "interrupted"
      ? { tone: "caution", title: "Stopped early", details: details.toSpliced(1, 0, ...kept) }
      : { tone: "bad", title: "The device failed", details: details.toSpliced(1, 0, ...kept) };
  }
  if (deviating > 0) {
    const title = `Mostly correct, with ${counted(deviating, "deviation")} from the WebGPU standard`;
    return { tone: "caution", title, details: [`${counted(right, noun)} passed. A deviation does not harm gpuassay's own programs, but it may harm yours.`, ...details] };
  }
  if (right === 0) return { tone: "caution", title: "Nothing was verified", details };
  const passed = `${counted(right, noun)} gave the same answers as the CPU.`;
  return { tone: broken > 0 || fall > 0 ? "caution" : "good", title: `Every answer was right${fall > 0 ? ", but the device slowed down" : ""}`, details: [passed, ...details] };
}

export function Verdict({ result }: { result: Result }): JSX.Element {
  const { tone, title, details } = verdictOf(result);
  return (
    <div id="verdict" class={`card banner ${tone}`} role="status">
      <span class="mark" aria-hidden="true">{{ good: "✓", caution: "!", bad: "✕" }[tone]}</span>
      <div>
        <h2>{title}</h2>
        <p>
          {details.join(" ")} {result.kind === "run" && result.adapter && <a class="screen" href={linkTo("check")}>Test correctness in depth</a>}
        </p>
      </div>
    </div>
  );
}

const blame = new Map([
  ["runtime", "The WebGPU runtime's, not the driver's. Report it to the makers of the browser or runtime."],
  ["driver", "The driver's, not the WebGPU runtime's. Report it to the makers of the driver."],
]);

/** Each wrong row and each check that did not pass, with a button that copies it for a bug report. */
export function Problems({ desk, entry }: { desk: Desk; entry: Entry }): JSX.Element {
  const { result } = entry;
  const report = (part: Partial<Result>): JSX.Element => {
    const markdown = (): string => desk.export("markdown", [{ name: "", text: JSON.stringify({ ...result, ceilings: [], ...part }) }]);
    return <button type="button" class="screen" onClick={() => void copy(markdown())}>Copy for a bug report</button>;
  };
  const factsOf = (check: Check): [string, string][] => [
    ["Expected", check.expected],
    ["Found", check.found],
    ["Whose defect", blame.get(check.culprit ?? "") ?? "This check cannot tell."],
    ["What it means", check.meaning],
  ];
  const onAdapter = (check: Check): string => {
    const adapter = result.adapters?.find(({ index }) => index === check.adapter);
    return adapter && result.adapters?.length !== 1 ? ` on adapter ${adapterTitle(adapter)}` : "";
  };
  const problems = [
    ...result.results.filter(({ status }) => status === "wrong").map((row) =>
      ({ title: label(row), status: row.status, facts: [["Found", row.reason]], button: report({ results: [row] }) })),
    ...(result.checks ?? []).filter(({ status }) => status === "fail" || status === "deviation").map((check) =>
      ({ title: check.id + onAdapter(check), status: check.status, facts: factsOf(check), button: report({ checks: [check] }) })),
  ];
  return (
    <>
      {problems.map(({ title, status, facts, button }, index) => (
        <section key={index} class="card problem">
          <div class="spread">
            <h3>{title} <span class={`badge ${toneOf(status)}`}>{status}</span></h3>
            {button}
          </div>
          <dl>{facts.filter(([, text]) => text).map(([term, text]) => <><dt>{term}</dt><dd>{text}</dd></>)}</dl>
        </section>
      ))}
    </>
  );
}
