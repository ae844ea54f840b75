// The results that the page has: its own runs, files that were dropped in, and the references.
import { references } from "#references";

import { messageOf } from "../core/error";
import { deviceTitle, type Result } from "../report/result";
import { linkTo } from "./address";
import { Desk } from "./core";
import { state, tell, update, type Entry } from "./state";
import { erase, loadAll, store, type StoredResult } from "./storage";

/** The limit of measure::read_result, which is tested here first so that a huge file is not loaded. */
const maxFileBytes = 256 << 20;

let opening: Promise<Desk> | undefined;

export async function openDesk(): Promise<Desk> {
  const desk = await (opening ??= Desk.open());
  if (!state.desk) update({ desk });
  return desk;
}

export function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}

export function entryOf(id: string | undefined): Entry | undefined {
  return state.entries.find((entry) => entry.id === id);
}

function entryFrom(record: StoredResult, home: Entry["home"]): Entry {
  return { ...record, home, result: JSON.parse(record.text) as Result };
}

function list(entry: Entry): void {
  update({ entries: [entry, ...state.entries.filter(({ id }) => id !== entry.id)] });
}

/** Lists a result at once, and stores it if the browser allows. */
export async function keep({ id, name, storedAt, text }: StoredResult): Promise<void> {
  const entry = entryFrom({ id, name, storedAt, text }, "browser");
  list(entry);
  try {
    await store({ id, name, storedAt, text });
  } catch (thrown) {
    if (entryOf(id) === entry) list({ ...entry, home: "memory" });
    const why = thrown instanceof DOMException && thrown.name === "QuotaExceededError" ? "its storage is full" : "it does not allow this page to store data";
    tell("caution", `This browser cannot keep the result, because ${why}. The result stays here until you leave the page, so save it as JSON.`);
  }
}

/** Drops what a job has stored so far, without a word. */
export async function forget(id: string): Promise<void> {
  if (entryOf(id)?.home === "browser") await erase(id).catch(() => undefined);
  update({ entries: state.entries.filter((entry) => entry.id !== id) });
}

export async function remove(entry: Entry): Promise<void> {
  try {
    if (entry.home === "browser") await erase(entry.id);
    update({ entries: state.entries.filter((other) => other !== entry), picked: state.picked.filter((id) => id !== entry.id) });
    tell("good", `Deleted the result of ${deviceTitle(entry.result)} from ${entry.result.started}.`, { label: "Undo", run: () => void keep(entry) });
  } catch (thrown) {
    tell("bad", `The result could not be deleted: ${messageOf(thrown)}`);
  }
}

export async function loadEntries(): Promise<void> {
  const shipped = references.map(({ name, text }) => entryFrom({ id: name, name, storedAt: 0, text }, "reference"));
  // Storage that is forbidden is worth a message only once there is something to store.
  const stored = (await loadAll().catch(() => [])).filter(({ id }) => !entryOf(id)).map((record) => entryFrom(record, "browser"));
  update({ entries: [...state.entries, ...stored.sort((a, b) => b.storedAt - a.storedAt), ...shipped], loaded: true });
}

/** Takes in files from any front. A file that is refused does not stop the others. */
export async function takeFiles(files: File[]): Promise<void> {
  update({ notices: [] });
  const taken: string[] = [];
  const refusals: string[] = [];
  for (const file of files) {
    try {
      if (file.size > maxFileBytes) throw new Error(`${file.name}: it is over the limit of 256 MiB`);
      const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${file.name}: it cannot be read as a file`)));
      const text = (await openDesk()).read(file.name, new Uint8Array(bytes));
      const id = state.entries.find((entry) => entry.text === text && entry.home !== "reference")?.id ?? newId();
      // Waiting for slow storage would delay the move to the Results view, until the visitor may have opened something else.
      void keep({ id, name: file.name, storedAt: Date.now(), text });
      taken.push(id);
    } catch (thrown) {
      refusals.push(messageOf(thrown));
    }
  }
  // Moving to the Results view clears every notice except cautions, so a refusal is a caution when a file was taken.
  for (const refusal of refusals) tell(taken.length > 0 ? "caution" : "bad", refusal);
  if (taken.length > 0 && !state.job) location.hash = linkTo("results", { open: files.length === 1 ? taken[0] : undefined });
}
