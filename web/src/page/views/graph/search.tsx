// The box that finds a node by its name.
import type { JSX } from "preact";

import { ask, changeGraph } from "../../graph/session";
import type { State } from "../../state";

export function Search({ state: { graph: { search, shown, current } } }: { state: State }): JSX.Element {
  const found = search.trim() ? shown.found : undefined;
  const type = (text: string): void => {
    changeGraph({ search: text });
    ask("find", text.trim());
  };
  const choose = (node: number): void => {
    type("");
    ask("select", node, true);
    current?.canvas.focus({ preventScroll: true });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    // The list may still be that of an earlier text, so the worker looks again.
    ask("selectFound", search.trim());
    if (found?.text !== search.trim() || found.count > 0) type("");
  };
  const move = (event: KeyboardEvent): void => {
    const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("input, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") type("");
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  };
  return (
    <form class="search screen" role="search" onSubmit={submit} onKeyDown={move}>
      <input type="search" id="search" aria-label="Find a node" placeholder="Find a node" value={search} autocomplete="off" autocapitalize="off" spellcheck={false}
        onInput={({ currentTarget }) => { type(currentTarget.value); }} />
      {found?.text && (
        <div class="card" id="found">
          {found.listed.map(({ node, label }) => <button key={node} type="button" class="plain" onClick={() => { choose(node); }}>{label}</button>)}
          <p class="note" role="status">{found.count === 0 ? "No node has that in its name." : found.count > found.listed.length && `and ${(found.count - found.listed.length).toLocaleString("en")} more`}</p>
        </div>
      )}
    </form>
  );
}
