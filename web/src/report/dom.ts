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

/** For each status: its tone, and its name after a count if that differs. */
const statuses = new Map<string, [tone: string, word?: string]>([
  ["ok", ["good", "verified"]],
  ["pass", ["good", "passed"]],
  ["good", ["good", "ok"]],
  ["fail", ["bad", "failed"]],
  ["skipped", ["faint"]],
  ["not_run", ["faint", "not run"]],
  ["not_judged", ["faint", "not judged"]],
  ["deviation", ["caution"]],
  ["throttled", ["caution"]],
  ["slow", ["caution"]],
]);

/** The class that gives a status its colour. */
export function toneOf(status: string): string {
  return statuses.get(status)?.[0] ?? "bad";
}

/** `text` takes the place of the status's name, or if it is a count stands before that name. */
export function badge(status: string, text?: string | number): HTMLElement {
  const word = statuses.get(status)?.[1] ?? status;
  return element(`span.badge.${toneOf(status)}`, typeof text === "number" ? `${String(text)} ${word}${text !== 1 && ["deviation", "error"].includes(word) ? "s" : ""}` : (text ?? word));
}

/** A badge with a count for each status in `all`. */
export function statusBadges(all: string[]): HTMLElement[] {
  return [...new Set(all)].map((status) => badge(status, all.filter((one) => one === status).length));
}

export function card(title: string, ...content: Child[]): HTMLElement {
  return element("div.card.wide", element("h3", title), ...content);
}

/** Thousands of rows are slow to lay out, so `content` is called only when they are asked for. */
export function folded(title: string, content: () => HTMLElement, open = false): HTMLElement {
  const details = element("details", element("summary", title));
  details.addEventListener("toggle", () => { details.append(content()); }, { once: true });
  if (open) unfold(details);
  return details;
}

/** The browser's own event comes too late for printing. */
function unfold(details: Element): void {
  details.toggleAttribute("open", true);
  details.dispatchEvent(new Event("toggle"));
}

/** Opens all that is folded in `parts`, and returns the function that folds it again. */
export function unfoldAll(parts: HTMLElement[]): () => void {
  const closed = parts.flatMap((part) => [...part.querySelectorAll("details:not([open])")]);
  closed.forEach(unfold);
  return () => { for (const details of closed) details.removeAttribute("open"); };
}

/** Nothing if it has no content. */
export function section(id: string, title: string, note: string, content: Node[]): HTMLElement[] {
  if (content.length === 0) return [];
  const node = element("section", element("h2", title), element("p.note", note));
  node.append(element("div.cards", ...content));
  node.id = id;
  return [node];
}
