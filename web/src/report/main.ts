// The script of a report's own file, which `--html` writes.
import { showReport } from "./report";
import { deviceTitle, type ReportData } from "./result";
import { switchTheme } from "./theme";

function byId(id: string): HTMLElement {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page lacks #${id}`);
  return node;
}

const data = JSON.parse(byId("results").textContent) as ReportData;
document.title = `gpuassay: ${[...new Set(data.fleet?.models.map(({ name }) => name) ?? data.files.map(deviceTitle))].join(", ")}`;
byId("theme").addEventListener("click", switchTheme);
showReport({ filter: byId("filter") as HTMLInputElement, count: byId("count"), summaries: byId("summaries"), body: byId("sections") }, data);
