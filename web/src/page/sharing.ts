// Getting a result out of the page.
import { deviceTitle } from "../report/result";
import { openDesk } from "./entries";
import { tell, type Entry } from "./state";

export function download(name: string, content: string | Blob, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => { URL.revokeObjectURL(link.href); }, 60_000);
}

const types = { json: "application/json", html: "text/html", csv: "text/csv" };

export async function save(format: keyof typeof types, entries: [Entry, ...Entry[]]): Promise<void> {
  const { result } = entries[0];
  const words = entries.length > 1 ? "comparison" : `${result.kind} ${deviceTitle(result).slice(0, 60)} ${result.started.slice(0, 10)}`;
  const stem = words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  download(`gpuassay-${stem}.${format}`, (await openDesk()).export(format, entries.map(({ name, text }) => ({ name, text }))), types[format]);
}

export async function copy(text: string, done = "Copied, as Markdown.", fileName = "gpuassay.md"): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    tell("good", done);
  } catch {
    tell("caution", "This browser did not let the page copy.", { label: "Save it instead", run: () => { download(fileName, text, "text/plain"); } });
  }
}
