// Text only ever enters the page as text nodes, so nothing in a result file can become markup.

export type Child = Node | string | undefined;

/** `selector` is a tag with any classes, such as "p.note". */
export function element(selector: string, ...children: Child[]): HTMLElement {
  const [tag = "div", ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children) if (child !== undefined) node.append(child);
  return node;
}

export function table(heads: string[], rows: Child[][]): HTMLElement {
  const line = (cell: string, cells: Child[]): HTMLElement =>
    element("tr", ...cells.map((content) => element(cell, content)));
  const body = element("tbody");
  for (const cells of rows) body.append(line("td", cells));
  return element("div.scroll", element("table", element("thead", line("th", heads)), body));
}

/** The class that gives a status its colour. */
export function toneOf(status: string): string {
  const tones = new Map([
    ["ok", "good"],
    ["pass", "good"],
    ["skipped", "faint"],
    ["not_run", "faint"],
    ["deviation", "caution"],
  ]);
  return tones.get(status) ?? "bad";
}

export function badge(status: string, text: string = status): HTMLElement {
  return element(`span.badge.${toneOf(status)}`, text);
}

/** Nothing if it has no content. */
export function section(id: string, title: string, note: string, content: Node[]): HTMLElement[] {
  if (content.length === 0) return [];
  const node = element("section", element("h2", title), element("p.note", note));
  node.append(element("div.cards", ...content));
  node.id = id;
  return [node];
}
