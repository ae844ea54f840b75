// All that the page knows. A view is a function of this state, and only `update` changes it.
import type { AdapterInfo } from "../core/adapter";
import type { Check, Result, Row } from "../report/result";
import { currentAddress, linkTo, type Address } from "./address";
import type { Desk, JobRequest } from "./core";
import type { GraphState } from "./graph/session";
import type { KernelState } from "./kernel/draft";
import type { StoredResult } from "./storage";

export interface Entry extends StoredResult {
  result: Result;
  /** "memory" is for a result that the browser would not store. */
  home: "browser" | "memory" | "reference";
}

/** A job that is under way. */
export interface Job {
  kind: JobRequest["kind"];
  stop: AbortController;
  activity: string;
  /** How much is done, from 0 to 1. */
  share: number;
  secondsLeft?: number;
  /** Set for a search, which takes about this long. */
  searchSeconds?: number;
  rows: Row[];
  checks: Check[];
  wasHidden: boolean;
}

export interface Notice {
  tone: "good" | "caution" | "bad";
  text: string;
  action?: { label: string; run: () => void };
}

export interface State {
  address: Address;
  /** Missing until the browser has answered. */
  adapters?: AdapterInfo[];
  deviceName: string;
  desk?: Desk;
  job?: Job;
  /** The id of the latest result of each kind of job, which its view shows. */
  latest: Partial<Record<Job["kind"], string>>;
  kernel: KernelState;
  graph: GraphState;
  entries: Entry[];
  /** Whether the stored entries have been read. */
  loaded: boolean;
  /** The ids that are ticked in the list of results. */
  picked: string[];
  notices: Notice[];
}

export let state: State = {
  address: currentAddress(), deviceName: "", latest: {}, entries: [], loaded: false, picked: [], notices: [],
  kernel: { current: {}, data: {}, mistakes: [], winners: [] },
  graph: { shown: {}, search: "" },
};

let draw = (): void => undefined;

export function drawWith(drawer: () => void): void {
  draw = drawer;
  draw();
}

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  draw();
}

/** Sets one option of the view, in the address too. */
export function chooseOption(name: string, value: string): void {
  const address = { ...state.address, options: { ...state.address.options, [name]: value } };
  history.replaceState(history.state, "", linkTo(address.view, address.options));
  update({ address });
}

export function tell(tone: Notice["tone"], text: string, action?: Notice["action"]): void {
  update({ notices: [...state.notices.filter((notice) => notice.text !== text), { tone, text, action }] });
}

export function dismiss(notice: Notice): void {
  update({ notices: state.notices.filter((other) => other !== notice) });
}
