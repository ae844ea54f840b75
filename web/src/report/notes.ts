// What each benchmark measures, and why that matters. The words come from the catalogue.
import { element } from "./dom";
import type { Notes } from "./result";

/** A user's own kernel has no entry, even if it has the name of a benchmark. */
export function noteOn(notes: Notes, row: { id: string; group?: string }): Notes[string] | undefined {
  return row.group !== "kernels" && Object.hasOwn(notes, row.id) ? notes[row.id] : undefined;
}

/** Both sentences, for under the title of a benchmark's own chart. */
export function explained(notes: Notes, row: { id: string; group?: string }): HTMLElement | undefined {
  const note = noteOn(notes, row);
  return note && element("p.note", `${note.summary}. ${note.why}`);
}
