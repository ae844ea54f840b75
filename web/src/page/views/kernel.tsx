// The Kernel view: a shader and its spec in editors, and the ranking of their configurations.
import { examples } from "#examples";
import type { JSX } from "preact";

import { messageOf } from "../../core/error";
import { entryOf, openDesk } from "../entries";
import { startJob } from "../jobs";
import { changeKernel, replaceDraft, shadersOf, specOf, takeKernelFiles } from "../kernel/draft";
import { linkFor } from "../kernel/link";
import { placeOf } from "../kernel/mistakes";
import { copy, download } from "../sharing";
import { chooseOption, type State } from "../state";
import { obstacleTo } from "./device";
import { Editor } from "./editor";
import { Rankings } from "./ranking";
import { Actions } from "./report";
import { Progress } from "./running";

const defaultTimeoutSeconds = 20;

function secondsIn(text: string | undefined): number | undefined {
  return Number(text) >= 1 ? Math.min(Number(text), 86400) : undefined;
}

function StartFrom({ state }: { state: State }): JSX.Element {
  const { earlier } = state.kernel;
  const drafts = earlier ? { ...examples, "your earlier text": earlier } : examples;
  const pick = ({ currentTarget }: { currentTarget: HTMLSelectElement }): void => {
    const draft = drafts[currentTarget.value];
    currentTarget.value = "";
    if (draft) replaceDraft(draft);
  };
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    void takeKernelFiles([...(currentTarget.files ?? [])]);
    currentTarget.value = "";
  };
  return (
    <div class="actions">
      <select id="example" aria-label="Start from" onChange={pick}>
        <option value="">Start from…</option>
        {Object.keys(drafts).map((name) => <option key={name} value={name}>{name}</option>)}
      </select>
      <label class="button chooser">Open files<input type="file" multiple onChange={take} /></label>
      <button type="button" id="link" onClick={() => void linkFor(state.kernel.current).then((link) => copy(link, "Copied a link that holds the shaders and the spec.", "gpuassay-link.txt"))}>Copy link</button>
    </div>
  );
}

function Editors({ state }: { state: State }): JSX.Element {
  const { current, shown, data } = state.kernel;
  const mistakes = state.kernel.mistakes.flatMap((message) => placeOf(message, current) ?? []);
  const editor = (name: string): JSX.Element => <Editor name={name} text={current[name] ?? ""} mistakes={mistakes.filter(({ file }) => file === name)} />;
  const spec = specOf(current) ?? "";
  const shaders = shadersOf(current);
  const shader = shaders.find((name) => name === shown) ?? shaders[0];
  const writeSpec = async (name: string): Promise<void> => {
    try {
      replaceDraft({ ...current, [spec]: (await openDesk()).starterSpec(current, name) }, name);
    } catch (thrown) {
      changeKernel({ mistakes: [messageOf(thrown)] });
    }
  };
  return (
    <div class="editors">
      <section>
        <div class="tabs">
          {shaders.map((name) => <button key={name} type="button" class="plain" aria-pressed={name === shader} onClick={() => { changeKernel({ shown: name }); }}>{name}</button>)}
        </div>
        {shader !== undefined && editor(shader)}
      </section>
      <section>
        <div class="tabs">
          <strong>{spec}</strong>
          {shader !== undefined && <button type="button" id="init" class="plain" onClick={() => void writeSpec(shader)}>Write one for this shader</button>}
        </div>
        {editor(spec)}
        {Object.keys(data).length > 0 && <p class="note">Data files, which a reload forgets: {Object.keys(data).join(", ")}</p>}
      </section>
    </div>
  );
}

function Options({ state }: { state: State }): JSX.Element {
  const { address: { options }, adapters = [] } = state;
  const seconds = (name: string, placeholder: string): JSX.Element =>
    <input type="number" name={name} min={1} max={86400} value={options[name] ?? ""} placeholder={placeholder} onInput={({ currentTarget }) => { chooseOption(name, currentTarget.value); }} />;
  return (
    <>
      <label><input type="checkbox" checked={options.length === "full"} onChange={({ currentTarget }) => { chooseOption("length", currentTarget.checked ? "full" : ""); }} />Longer samples</label>
      <label>Search for {seconds("search", "off")} s</label>
      <label>Give up on a hang after {seconds("timeout", String(defaultTimeoutSeconds))} s</label>
      {adapters.length > 1 && (
        <select aria-label="Which GPU" value={options.adapter ?? 0} onChange={({ currentTarget }) => { chooseOption("adapter", currentTarget.value); }}>
          {adapters.map(({ index, name }) => <option key={index} value={index}>{name}</option>)}
        </select>
      )}
    </>
  );
}

export function KernelView({ state }: { state: State }): JSX.Element {
  const { address: { options }, kernel, job, desk } = state;
  const obstacle = obstacleTo(state);
  const latest = entryOf(state.latest.kernel);
  const start = (event: Event): void => {
    event.preventDefault();
    if (obstacle) return;
    void startJob({
      kind: "kernel", files: Object.entries({ ...kernel.data, ...kernel.current }), spec: specOf(kernel.current) ?? "", quick: options.length !== "full",
      adapter: options.adapter ?? "", searchSeconds: secondsIn(options.search), timeoutSeconds: secondsIn(options.timeout) ?? defaultTimeoutSeconds,
    });
  };
  return (
    <form class="kernel" onSubmit={start}>
      <div class="spread heading">
        <div>
          <h1>Tune a kernel</h1>
          <p class="note">gpuassay times each configuration of your shader, and checks its answer. Nothing runs until you press the button.</p>
        </div>
        <StartFrom state={state} />
      </div>
      <Editors state={state} />
      <div id="mistakes" role="alert">{kernel.mistakes.map((message) => <pre key={message} class="card">{message}</pre>)}</div>
      {obstacle && <div class="card obstacle" role="alert"><h3>{obstacle.title}</h3><p>{obstacle.advice}</p></div>}
      {job ? <Progress job={job} /> : !obstacle && (
        <div class="controls screen">
          <button type="submit" id="start" class="primary" title="Ctrl-Enter">Verify and tune</button>
          <Options state={state} />
        </div>
      )}
      {latest && desk && (
        <>
          <Rankings desk={desk} entry={latest} />
          <div class="actions">
            {kernel.winners.map(([label, wgsl]) => (
              <button key={label} type="button" class="save-winner" onClick={() => { download(`winner${label && "."}${label}.wgsl`, wgsl, "text/plain"); }}>Save the winner's WGSL{label && ` (${label})`}</button>
            ))}
            <Actions desk={desk} entries={[latest]} />
          </div>
        </>
      )}
    </form>
  );
}
