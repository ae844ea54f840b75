// The same report that `--html` writes, and the buttons that save it.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { showReport } from "../../report/report";
import type { Result } from "../../report/result";
import type { Desk } from "../core";
import { copy, save } from "../sharing";
import type { Entry } from "../state";

interface Shown {
  desk: Desk;
  entries: [Entry, ...Entry[]];
}

export function dateOf({ started }: Result): string {
  const date = new Date(started);
  return Number.isNaN(date.valueOf()) ? started : date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function Actions({ desk, entries }: Shown): JSX.Element {
  return (
    <>
      {entries.length === 1 && <button type="button" id="save-json" onClick={() => void save("json", entries)}>Save JSON</button>}
      <button type="button" id="save-html" onClick={() => void save("html", entries)}>Save HTML</button>
      <button type="button" onClick={() => void save("csv", entries)}>Save CSV</button>
      <button type="button" onClick={() => void copy(desk.export("markdown", entries.map(({ name, text }) => ({ name, text }))))}>Copy Markdown</button>
    </>
  );
}

export function Report({ desk, entries, comparedElsewhere = false }: Shown & { comparedElsewhere?: boolean }): JSX.Element {
  const filter = useRef<HTMLInputElement>(null);
  const count = useRef<HTMLParagraphElement>(null);
  const summaries = useRef<HTMLDivElement>(null);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!filter.current || !count.current || !summaries.current || !body.current) return undefined;
    const data = desk.reportData(entries.map(({ name, text }) => ({ name, text })));
    const shown = new AbortController();
    showReport({ filter: filter.current, count: count.current, summaries: summaries.current, body: body.current, comparedElsewhere }, data, shown.signal);
    return () => { shown.abort(); };
  }, entries.map(({ text }) => text));
  return (
    <section class="report">
      <div class="spread">
        <h2>The full report</h2>
        <input ref={filter} type="search" class="screen" aria-label="Filter the rows" />
      </div>
      <p ref={count} class="count" role="status" />
      <div ref={summaries} />
      <div ref={body} id="sections" />
    </section>
  );
}
