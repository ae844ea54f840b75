// Tables that can be sorted by a click on a heading. report.css folds them up on a phone.
import { element, type Child } from "./dom";

/** A cell that sorts by a number, and not by its text. A cell with no number comes last. */
export interface Keyed {
  shown: Child;
  key: number | undefined;
}

export type Cell = Child | Keyed;

const isKeyed = (cell: Cell): cell is Keyed => typeof cell === "object" && "shown" in cell;
const shownOf = (cell: Cell): Child => (isKeyed(cell) ? cell.shown : cell);

function textOf(cell: Cell): string {
  const shown = shownOf(cell);
  return (typeof shown === "string" ? shown : shown?.textContent) ?? "";
}

const collator = new Intl.Collator(undefined, { numeric: true });

function order(a: Cell, b: Cell, direction: number): number {
  if (!isKeyed(a) && !isKeyed(b)) return direction * collator.compare(textOf(a), textOf(b));
  const [x, y] = [a, b].map((cell) => (isKeyed(cell) ? cell.key : undefined));
  if (x === undefined || y === undefined) return Number(x === undefined) - Number(y === undefined);
  return x === y ? 0 : direction * (x - y);
}

/** A column in which every cell is empty is left out. */
export function table(allHeads: string[], allRows: Cell[][]): HTMLElement {
  const inUse = allHeads.map((_, column) => allRows.some((cells) => shownOf(cells[column]) instanceof Node || textOf(cells[column]) !== ""));
  const heads = allHeads.filter((_, column) => inUse[column]);
  const lines = allRows.map((all) => {
    const cells = allHeads.map((_, column) => all[column]).filter((_, column) => inUse[column]);
    const node = element("tr", ...cells.map((cell, column) => {
      const shown = shownOf(cell);
      const made = element(isKeyed(cell) ? "td.number" : "td", shown === "" ? undefined : shown);
      made.dataset.label = heads[column];
      return made;
    }));
    return { cells, node };
  });
  const body = element("tbody");
  for (const { node } of lines) body.append(node);
  const headings = heads.map((head, column) => {
    const button = element("button", head);
    const heading = element("th", button);
    button.addEventListener("click", () => {
      const direction = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = direction > 0 ? "ascending" : "descending";
      for (const { node } of lines.toSorted((a, b) => order(a.cells[column], b.cells[column], direction))) body.append(node);
    });
    return heading;
  });
  return element("div.scroll", element(heads.length > 3 ? "table.folding" : "table", element("thead", element("tr", ...headings)), body));
}
