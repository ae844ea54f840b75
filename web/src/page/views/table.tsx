// The report's table, which sorts and folds up on a phone, as a component.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { table, type Cell } from "../../report/table";

/** `rows` is called again only when `source` changes, so a table keeps its order meanwhile. */
export function Table({ heads, rows, source }: { heads: string[]; rows: () => Cell[][]; source: unknown }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => { holder.current?.replaceChildren(table(heads, rows())); }, [source]);
  return <div ref={holder} />;
}
