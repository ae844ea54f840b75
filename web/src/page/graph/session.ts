// The page's side of the Graph view: it starts a worker for each graph, and keeps the worker and the address in step.
import { messageOf } from "../../core/error";
import { compiled, startWorker } from "../core";
import { download } from "../sharing";
import { chooseOption, state, update } from "../state";
import type { ToWorker } from "../worker";
import { followGestures } from "./gestures";
import type { FromWorker, Look, Shown, Source } from "./protocol";
import { readingOptions } from "./reading";
import { samples } from "./samples";
import type { Call } from "./worker/main";

/** What the visitor asked to open. */
export type Wanted = { sample: string } | { file: File; nodes?: File };

export interface Session {
  wanted: Wanted;
  title: string;
  canvas: HTMLCanvasElement;
  ask: (...call: Call) => void;
  end: () => void;
}

export interface GraphState {
  current?: Session;
  /** What the current session's worker has said. */
  shown: Shown;
  /** A graph that is being opened. The current one stays until this one is ready. */
  opening?: { session: Session; shown: Shown };
  /** The last that was asked for, even if it failed. */
  wanted?: Wanted;
  error?: string;
  search: string;
}

export const layouts = { forceatlas2: "ForceAtlas2", linlog: "ForceAtlas2, LinLog", "fruchterman-reingold": "Fruchterman-Reingold" };
const defaultLook: Look = { colour: "community", size: "pagerank" };

/** The options of the address that the current worker has been given. */
let applied: Partial<Record<"look" | "layout", string>> = {};

export function changeGraph(change: Partial<GraphState>): void {
  update({ graph: { ...state.graph, ...change } });
}

export function ask(...call: Call): void {
  state.graph.current?.ask(...call);
}

export function chosenLayout(): string {
  return Object.keys(layouts).find((id) => id === state.address.options.layout) ?? "forceatlas2";
}

/** An id that this graph does not offer gives way to the default. */
export function chosenLook(): Look {
  const { graph: { shown: { opened } }, address: { options } } = state;
  return {
    colour: opened?.colours.find(({ id }) => id === options.colour)?.id ?? defaultLook.colour,
    size: opened?.sizes.find(({ id }) => id === options.size)?.id ?? defaultLook.size,
  };
}

export function chooseGraphOption(name: string, value: string): void {
  chooseOption(name, value);
  changeGraph({ error: undefined });
  applyOptions();
}

function applyOptions(): void {
  if (state.address.view !== "graph" || !state.graph.current) return;
  const wanted = { layout: chosenLayout(), look: JSON.stringify(chosenLook()) };
  if (wanted.layout !== applied.layout) ask("restart", wanted.layout);
  if (wanted.look !== applied.look) ask("style", chosenLook());
  applied = wanted;
}

/** Does what a new address asks for. The largest sample could be too much for a phone, so it waits for its button. */
export function followAddress(): void {
  const { view, options: { sample = "" } } = state.address;
  const { wanted } = state.graph;
  const isNew = !wanted || !("sample" in wanted) || wanted.sample !== sample;
  if (view === "graph" && Object.hasOwn(samples, sample) && sample !== "million" && isNew && !state.job) void openGraph({ sample });
  else applyOptions();
}

export function stopOpening(): void {
  state.graph.opening?.session.end();
  changeGraph({ opening: undefined });
}

function receive(session: Session, layout: string, { change, refusal, saved }: FromWorker): void {
  const { current, opening, shown } = state.graph;
  if (session === opening?.session) {
    const sum = { ...opening.shown, ...change };
    if (sum.failure !== undefined) {
      stopOpening();
      changeGraph({ error: sum.failure });
    } else if (sum.opened) {
      current?.end();
      changeGraph({ current: session, shown: sum, opening: undefined, search: "" });
      if (state.address.view === "graph") chooseOption("sample", "sample" in session.wanted ? session.wanted.sample : "");
      applied = { layout };
      applyOptions();
    } else {
      changeGraph({ opening: { session, shown: sum } });
    }
  } else if (session === current) {
    if (change) changeGraph({ shown: { ...shown, ...change } });
    if (change?.failure !== undefined) session.end();
    if (refusal !== undefined) changeGraph({ error: refusal });
    if (saved) download(`${session.title.replace(/(\.\w+)?(\.gz)?$/, "")}-${saved.format === "csv" ? "nodes" : "layout"}.${saved.format}`, saved.content, "application/octet-stream");
    if (change?.keptLook && state.address.view === "graph") {
      for (const [name, id] of Object.entries(change.keptLook)) chooseOption(name, id as string);
      applied.look = JSON.stringify(chosenLook());
    }
  }
}

export async function openGraph(wanted: Wanted): Promise<void> {
  stopOpening();
  const { worker, end } = startWorker((reason) => { receive(session, layout, { change: { failure: reason } }); });
  const canvas = Object.assign(document.createElement("canvas"), { tabIndex: 0, role: "application", ariaLabel: "The graph. Arrow keys pan, plus and minus zoom, F fits, and the space bar pauses." });
  const title = "sample" in wanted ? `sample-${wanted.sample}` : wanted.file.name;
  const session: Session = { wanted, title, canvas, end, ask: (...call) => { worker.postMessage(call); } };
  const layout = chosenLayout();
  const { options } = state.address;
  worker.onmessage = ({ data }: MessageEvent<FromWorker>) => { receive(session, layout, data); };
  followGestures(canvas, session.ask);
  changeGraph({ wanted, error: undefined, opening: { session, shown: { work: { activity: "starting" } } } });
  try {
    const source: Source = "sample" in wanted ? wanted : { ...wanted, reading: readingOptions(options) };
    const graph = { compiled: await compiled(), canvas: canvas.transferControlToOffscreen(), source, layout, adapter: options.adapter ?? "" };
    worker.postMessage({ graph } satisfies ToWorker, [graph.canvas]);
  } catch (thrown) {
    receive(session, layout, { change: { failure: messageOf(thrown) } });
  }
}

/** Takes a graph's file, or that and a table of its nodes, which is known by its name. */
export function takeGraphFiles(files: File[]): void {
  const tables = files.length === 2 ? files.filter(({ name }) => /node|vert/i.test(name) && !/edge|link/i.test(name)) : [];
  const [file, ...more] = files.filter((one) => one !== tables[0]);
  if (file && more.length === 0 && tables.length < 2) void openGraph({ file, nodes: tables[0] });
  else if (file) changeGraph({ error: "Open one graph at a time. A second file can be its node table, and then needs “node” in its name." });
}
