// The canvas, and all that lies over it.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Shown } from "../../graph/protocol";
import { ask, openGraph, type Session } from "../../graph/session";
import type { State } from "../../state";
import { Values } from "./panel";
import { Search } from "./search";

/** Puts the session's canvas into `holder`, and tells the worker what it draws on until the result is called. */
function mount(holder: HTMLElement, session: Session, labels: boolean): () => void {
  const ended = new AbortController();
  const media = ["print", "(prefers-color-scheme: dark)"].map((query) => matchMedia(query));
  const tell = (): void => {
    // The worker cannot draw a frame in time for the printer, so graph.css inverts a dark one.
    if (media[0]?.matches) return;
    const { colorScheme } = getComputedStyle(document.documentElement);
    const dark = colorScheme === "dark" || (colorScheme !== "light" && media[1]?.matches === true);
    session.canvas.classList.toggle("dark", dark);
    const { clientWidth, clientHeight } = holder;
    if (clientWidth * clientHeight > 0) session.ask("setSurface", { size: [clientWidth, clientHeight], ratio: devicePixelRatio, dark, labels });
  };
  if (session.canvas.parentNode !== holder) holder.replaceChildren(session.canvas);
  const sizes = new ResizeObserver(tell);
  const themes = new MutationObserver(tell);
  sizes.observe(holder);
  themes.observe(document.documentElement, { attributeFilter: ["style"] });
  for (const query of media) query.addEventListener("change", tell, { signal: ended.signal });
  addEventListener("resize", tell, { signal: ended.signal });
  return () => {
    ended.abort();
    sizes.disconnect();
    themes.disconnect();
    session.ask("setSurface", undefined);
  };
}

function Status({ shown: { layout, pace } }: { shown: Shown }): JSX.Element {
  const words = { running: "Laying out", paused: "Paused", settled: "Settled", tired: "Stopped, not quite settled" };
  const parts = [
    words[layout ?? "running"],
    pace && `${pace.iterations.toLocaleString("en")} iterations`,
    layout === "running" && pace?.framesPerSecond !== undefined && `${pace.framesPerSecond.toFixed(0)} frames/s`,
    pace && pace.edgeShare < 1 && `showing ${String(Number((100 * pace.edgeShare).toPrecision(2)))}% of the edges while the picture moves`,
  ];
  // The data is for web/benchmarks/graph-view.js.
  return <p id="graph-status" data-layout={layout} data-pace={JSON.stringify(pace)}>{parts.filter(Boolean).join(" · ")}</p>;
}

function Tooltip({ hovered, holder }: { hovered: NonNullable<Shown["hovered"]>; holder: HTMLElement }): JSX.Element {
  const [x, y] = hovered.place;
  const { clientWidth, clientHeight } = holder;
  const style = { ...(x < clientWidth / 2 ? { left: `${String(x + 16)}px` } : { right: `${String(clientWidth - x + 16)}px` }), ...(y < clientHeight / 2 ? { top: `${String(y + 16)}px` } : { bottom: `${String(clientHeight - y + 16)}px` }) };
  return <div class="card tooltip screen" role="tooltip" style={style}><strong>{hovered.label}</strong><Values values={hovered.values.slice(0, 8)} /></div>;
}

export function Picture({ state, session, children }: { state: State; session: Session; children: ComponentChildren }): JSX.Element {
  const { shown } = state.graph;
  const holder = useRef<HTMLDivElement>(null);
  const labels = state.address.options.labels !== "off";
  useLayoutEffect(() => mount(holder.current as HTMLElement, session, labels), [session, labels]);
  const running = shown.layout === "running";
  return (
    <div class="picture">
      <div class={shown.hovered ? "holder pointing" : "holder"} ref={holder} />
      {shown.failure === undefined ? (
        <>
          <Search state={state} />
          <div class="actions tools">
            <button type="button" id="pause" title="Space" onClick={() => { ask("run", !running); }}>{running ? "Pause" : "Resume"}</button>
            <button type="button" id="fit" title="F" onClick={() => { ask("fit"); }}>Fit</button>
            <button type="button" class="zoom" aria-label="Zoom in" onClick={() => { ask("zoom", 1.8); }}>+</button>
            <button type="button" class="zoom" aria-label="Zoom out" onClick={() => { ask("zoom", 1 / 1.8); }}>−</button>
          </div>
          <Status shown={shown} />
          {shown.hovered && holder.current && <Tooltip hovered={shown.hovered} holder={holder.current} />}
        </>
      ) : (
        <div class="card obstacle" role="alert">
          <h2>The graph can no longer be shown</h2>
          <p>{shown.failure}</p>
          <p><button type="button" id="reopen" onClick={() => void openGraph(session.wanted)}>Open it again</button></p>
        </div>
      )}
      {children}
    </div>
  );
}
