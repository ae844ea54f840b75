// The Graph view: the ways to open a graph, and the graph that is open.
import type { JSX } from "preact";

import type { Shown } from "../../graph/protocol";
import { readingFields, type ReadingField } from "../../graph/reading";
import { samples } from "../../graph/samples";
import { ask, openGraph, stopOpening, takeGraphFiles } from "../../graph/session";
import { chooseOption, type State } from "../../state";
import { obstacleTo } from "../device";
import { Progress } from "../running";
import { Panel } from "./panel";
import { Picture } from "./picture";

function FileChooser({ id, take }: { id: string; take: (files: File[]) => void }): JSX.Element {
  const chosen = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    take([...(currentTarget.files ?? [])]);
    currentTarget.value = "";
  };
  return <input type="file" id={id} multiple={id === "graph-file"} onChange={chosen} />;
}

function Field({ field: { name, title, kind, hint }, value }: { field: ReadingField; value: string }): JSX.Element {
  const set = ({ currentTarget }: { currentTarget: { value: string } }): void => { chooseOption(name, currentTarget.value); };
  if (kind === "switch") {
    return <label><input type="checkbox" name={name} checked={value === "on"} onChange={({ currentTarget }) => { chooseOption(name, currentTarget.checked ? "on" : ""); }} />{title}</label>;
  }
  if (kind === "number") return <label>{title}<input type="number" name={name} min={0} value={value} placeholder={hint} onInput={set} /></label>;
  if (kind === "list") return <label>{title}<input name={name} value={value} placeholder={hint} autocapitalize="off" spellcheck={false} onInput={set} /></label>;
  return (
    <label>
      {title}
      <select name={name} value={value} onChange={set}>
        <option value="">automatic</option>
        {Object.entries(kind).map(([id, words]) => <option key={id} value={id}>{words}</option>)}
      </select>
    </label>
  );
}

function Reading({ state: { address: { options }, graph: { wanted, error } } }: { state: State }): JSX.Element {
  const files = wanted && "file" in wanted ? wanted : undefined;
  const again = (event: Event): void => {
    event.preventDefault();
    if (files) void openGraph(files);
  };
  return (
    <details class="reading screen" open={(files && error !== undefined) || readingFields.some(({ name }) => options[name]) || undefined}>
      <summary>Reading options</summary>
      <form class="controls" onSubmit={again}>
        {readingFields.map((field) => <Field key={field.name} field={field} value={options[field.name] ?? ""} />)}
        {files && <label class="button chooser">Nodes: {files.nodes?.name ?? "add a table"}<FileChooser id="node-file" take={([nodes]) => void openGraph({ ...files, nodes })} /></label>}
        {files && <button type="submit" id="read-again">Read {files.file.name} again</button>}
      </form>
    </details>
  );
}

function Work({ work: { activity, share }, stop }: { work: NonNullable<Shown["work"]>; stop: () => void }): JSX.Element {
  return (
    <div class="card work screen">
      <div>
        <p role="status">{activity}…</p>
        {share === undefined ? <progress key="unknown" aria-label="Progress" /> : <progress value={share} aria-label="Progress" />}
      </div>
      <button type="button" id="stop" onClick={stop}>Stop</button>
    </div>
  );
}

function Messages({ state: { graph: { error, shown } } }: { state: State }): JSX.Element {
  return (
    <div id="graph-messages" role="alert">
      {error !== undefined && <p class="card bad">{error}</p>}
      {shown.opened?.warnings.map((warning) => <p key={warning} class="card caution">{warning}</p>)}
    </div>
  );
}

function Welcome({ state }: { state: State }): JSX.Element {
  const obstacle = obstacleTo(state);
  const { graph: { opening }, address: { options } } = state;
  return (
    <div class="start welcome">
      <h1>Explore a graph</h1>
      <p class="lead">Your GPU lays it out, finds its communities and scores its nodes while you watch.</p>
      {obstacle ? <div class="card obstacle" role="alert"><h2>{obstacle.title}</h2><p>{obstacle.advice}</p></div> : (
        <>
          <Messages state={state} />
          {opening?.shown.work && <Work work={opening.shown.work} stop={stopOpening} />}
          <label class="drop">
            <strong>Drop a file here, or choose one</strong>
            <span class="note">An edge list, Matrix Market, GraphML or GEXF, gzipped or not. It stays on this device.</span>
            <FileChooser id="graph-file" take={takeGraphFiles} />
          </label>
          <p class="note">Or try a generated sample</p>
          <div class="actions">
            {Object.entries(samples).map(([sample, title]) => (
              <button key={sample} type="button" id={`sample-${sample}`} class={sample === options.sample ? "primary" : undefined} onClick={() => void openGraph({ sample })}>{title}</button>
            ))}
          </div>
          <Reading state={state} />
        </>
      )}
    </div>
  );
}

export function GraphView({ state }: { state: State }): JSX.Element {
  const { current, opening, shown } = state.graph;
  // Drawing would disturb what the job measures.
  if (state.job) return <Progress job={state.job} />;
  if (!current || !shown.opened) return <Welcome state={state} />;
  const { nodes, edges, undirected } = shown.opened;
  const pick = ({ currentTarget }: { currentTarget: HTMLSelectElement }): void => {
    void openGraph({ sample: currentTarget.value });
    currentTarget.value = "";
  };
  const work = opening ? opening.shown.work : shown.failure === undefined && shown.work;
  return (
    <div class="explorer">
      <div class="spread heading">
        <div>
          <h1>{"sample" in current.wanted ? "A generated sample" : current.title}</h1>
          <p class="note" id="counts">{nodes.toLocaleString("en")} node{nodes === 1 ? "" : "s"}, {edges.toLocaleString("en")} {undirected ? "" : "directed "}edge{edges === 1 ? "" : "s"}</p>
        </div>
        <div class="actions">
          <select aria-label="Open a sample" onChange={pick}>
            <option value="" hidden>Samples…</option>
            {Object.entries(samples).map(([sample, title]) => <option key={sample} value={sample}>{title}</option>)}
          </select>
          <label class="button chooser">Open a file<FileChooser id="graph-file" take={takeGraphFiles} /></label>
        </div>
      </div>
      <Messages state={state} />
      <div class="workbench">
        <Picture state={state} session={current}>{work && <Work work={work} stop={opening ? stopOpening : () => { ask("stop"); }} />}</Picture>
        {shown.failure === undefined && <Panel state={state} opened={shown.opened} />}
      </div>
      <Reading state={state} />
    </div>
  );
}
