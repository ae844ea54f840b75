// Finds the place that a message of the core points to.
import type { Draft } from "./draft";

export interface Mistake {
  file: string;
  /** Both count from 1, and the column counts UTF-8 bytes. */
  line: number;
  column?: number;
  cause: string;
}

/** A message starts with "file:line:" or "file:line:column:", and may end with the line and a caret. */
export function placeOf(message: string, draft: Draft): Mistake | undefined {
  const [, file = "", line, column, cause = ""] = /^(.+?):(\d+):(?:(\d+):)? ([^]*?)(?:\n {2}.*\n\s*\^)?$/.exec(message) ?? [];
  return Object.hasOwn(draft, file) ? { file, line: Number(line), column: column ? Number(column) : undefined, cause } : undefined;
}
