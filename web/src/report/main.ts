// The script of a report's own file, which `--html` writes.
import { showReport } from "./report";
import { deviceTitle, type Result } from "./result";
import { switchTheme } from "./theme";

function byId(id: string): HTMLElement {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page lacks #${id}`);
  return node;
}

const all = JSON.parse(byId("results").textContent) as Result[];
document.title = `gpuassay: ${[...new Set(all.map(deviceTitle))].join(", ")}`;
byId("theme").addEventListener("click", switchTheme);
showReport({ filter: byId("filter") as HTMLInputElement, summaries: byId("summaries"), body: byId("sections") }, all);
