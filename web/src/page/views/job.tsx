// The Measure and Check views: before a job, during it and after it.
import type { JSX } from "preact";

import { linkTo } from "../address";
import { entryOf } from "../entries";
import { startJob } from "../jobs";
import { chooseOption, update, type State } from "../state";
import { DeviceCard, obstacleTo } from "./device";
import { ResultPage } from "./result";
import { Running } from "./running";

const wording = {
  run: {
    title: "What can this GPU do?",
    lead: "gpuassay times over a hundred small programs on your graphics processor, checks the answer of each, and shows how it compares.",
    button: "Measure this device",
    again: "Measure again",
    time: "About ten seconds on a graphics card, and longer on a small device. The screen may stutter meanwhile.",
    option: "benchmarks",
    field: "Benchmarks",
    example: "All, or some such as: f32-*, memory, workloads",
  },
  check: {
    title: "Does this GPU compute correctly?",
    lead: "Browsers and drivers have bugs that give wrong answers and no error. gpuassay tests for them, against answers worked out on the CPU.",
    button: "Check this device",
    again: "Check again",
    time: "About half a minute.",
    option: "checks",
    field: "Checks",
    example: "All, or some such as: execution, integers, f32-*",
  },
};

const ticks = [
  ["length", "full", "Full run: more and longer samples, and several shapes of each program"],
  ["memory", "large", "Use 2.5 GiB of GPU memory, as suits a graphics card with memory of its own"],
] as const;

export function JobView({ state, kind }: { state: State; kind: "run" | "check" }): JSX.Element {
  const { options } = state.address;
  const words = wording[kind];
  if (state.job) return <Running job={state.job} />;

  const latest = entryOf(state.latest[kind]);
  if (latest) {
    const again = (): void => { update({ latest: { ...state.latest, [kind]: undefined } }); };
    return <ResultPage state={state} entry={latest}><button type="button" onClick={again}>{words.again}</button></ResultPage>;
  }

  const start = (event: Event): void => {
    event.preventDefault();
    const globs = options[words.option]?.split(/[\s,]+/).filter(Boolean) ?? [];
    void startJob({ kind, globs, quick: options.length !== "full", largeMemory: options.memory === "large", adapter: options.adapter ?? "" });
  };
  const obstacle = obstacleTo(state);
  return (
    <form class="start" onSubmit={start}>
      <h1>{words.title}</h1>
      <p class="lead">{words.lead}</p>
      {obstacle ? (
        <div class="card obstacle" role="alert">
          <h2>{obstacle.title}</h2>
          <p>{obstacle.advice}</p>
          <p>You can still <a href={linkTo("results")}>open result files, and see the reference devices</a>.</p>
        </div>
      ) : (
        <>
          <DeviceCard state={state} onChoose={(index) => { chooseOption("adapter", index); }} />
          <button type="submit" id="start" class="primary">{words.button}</button>
          <p class="note">{words.time}</p>
          <details class="options" open={[words.option, "length", "memory"].some((name) => name in options) || undefined}>
            <summary>Options</summary>
            <label>
              {words.field}
              <input name={words.option} value={options[words.option] ?? ""} placeholder={words.example} autocapitalize="off" spellcheck={false}
                onInput={({ currentTarget }) => { chooseOption(words.option, currentTarget.value); }} />
            </label>
            {kind === "run" && ticks.map(([name, value, text]) => (
              <label key={name} class="tick">
                <input type="checkbox" checked={options[name] === value} onChange={({ currentTarget }) => { chooseOption(name, currentTarget.checked ? value : ""); }} />
                {text}
              </label>
            ))}
            <p class="note">The address of this page holds these options, so you can send it to someone.</p>
          </details>
        </>
      )}
    </form>
  );
}
