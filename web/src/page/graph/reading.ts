// The options for reading a graph's file. The address holds each under its name in the JavaScript
// library, and the core's messages call it by its title.
import type { Address } from "../address";

export interface ReadingField {
  name: string;
  title: string;
  /** A switch, a number, a list of texts, or the titles of its values. */
  kind: "switch" | "number" | "list" | Record<string, string>;
  hint?: string;
}

export const readingFields: ReadingField[] = [
  { name: "undirected", title: "Undirected", kind: "switch" },
  { name: "directed", title: "Directed", kind: "switch" },
  { name: "unweighted", title: "Unweighted", kind: "switch" },
  { name: "noHeader", title: "No header", kind: "switch" },
  { name: "noComments", title: "No comments", kind: "switch" },
  { name: "adjacencyList", title: "Adjacency list", kind: "switch" },
  { name: "delimiter", title: "Delimiter", kind: { ",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar" } },
  { name: "decimalMark", title: "Decimal mark", kind: { ".": "point", ",": "comma" } },
  { name: "repeated", title: "Repeated", kind: { add: "sum", keepLast: "last" } },
  { name: "skip", title: "Skip", kind: "number", hint: "lines" },
  { name: "columns", title: "Columns", kind: "list", hint: "source,target,weight" },
];

export function readingOptions(options: Address["options"]): object {
  const valueOf = (kind: ReadingField["kind"], text: string): unknown => {
    if (kind === "list") return text.split(",").map((part) => part.trim());
    return kind === "switch" ? text === "on" : kind === "number" ? Number(text) : text;
  };
  return Object.fromEntries(readingFields.flatMap(({ name, kind }) => (options[name] ? [[name, valueOf(kind, options[name])]] : [])));
}
