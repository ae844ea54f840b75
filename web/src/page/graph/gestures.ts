// Turns a mouse, fingers and keys on the canvas into calls of the worker.
import { state } from "../state";
import type { Point } from "./drawing/frame";
import type { Session } from "./session";

/** In CSS pixels, for a mouse and for a finger: how far from a node still hits it, and how far a click may wander. */
const reachOf = ({ pointerType }: PointerEvent): number => (pointerType === "touch" ? 12 : 4);
const keyStep = 60;

function followPointers(canvas: HTMLCanvasElement, ask: Session["ask"]): void {
  const down = new Map<number, Point>();
  /** The latest places of a single pointer that drags, with their times. */
  let trail: { place: Point; time: number }[] = [];
  const placeOf = ({ offsetX, offsetY }: MouseEvent): Point => [offsetX, offsetY];
  const hover = (event: PointerEvent): void => {
    if (event.pointerType !== "touch") ask("hover", { place: placeOf(event), reach: reachOf(event) });
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, placeOf(event));
    trail = [];
    if (down.size === 1) ask("grab", { place: placeOf(event), reach: reachOf(event) });
    else ask("pinch", [0, 0], 1, placeOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = down.get(event.pointerId);
    const to = placeOf(event);
    const [, other] = [...down].find(([id]) => id !== event.pointerId) ?? [];
    const apart = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (!from) {
      hover(event);
    } else if (other) {
      down.set(event.pointerId, to);
      ask("pinch", [(to[0] - from[0]) / 2, (to[1] - from[1]) / 2], (apart(to, other) + 1) / (apart(from, other) + 1), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
    } else if (trail.length > 0 || apart(from, to) > reachOf(event)) {
      down.set(event.pointerId, to);
      trail = [...trail.slice(-7), { place: to, time: event.timeStamp }];
      ask("drag", to);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!down.delete(event.pointerId)) return;
    const [x, y] = placeOf(event);
    const { place, time } = trail.find((one) => event.timeStamp - one.time < 80) ?? { place: [x, y], time: event.timeStamp };
    const span = Math.max(event.timeStamp - time, 16);
    ask("release", [(x - place[0]) / span, (y - place[1]) / span]);
  });
  canvas.addEventListener("pointercancel", (event) => {
    if (down.delete(event.pointerId)) ask("pinch", [0, 0], 1, [0, 0]);
  });
  canvas.addEventListener("pointerleave", () => { ask("hover", undefined); });
  canvas.addEventListener("dblclick", (event) => { ask("zoom", event.shiftKey ? 0.4 : 2.5, placeOf(event)); });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad arrives as small steps of the wheel, with Ctrl.
    const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30) * (event.ctrlKey ? 4 : 1);
    ask("zoom", Math.exp(-Math.min(Math.max(pixels, -300), 300) / 400), placeOf(event));
  }, { passive: false });
}

export function togglePin(ask: Session["ask"]): void {
  const { selected, pinned = [] } = state.graph.shown;
  if (selected && pinned.includes(selected.node)) ask("unpin", [selected.node]);
  else if (selected) ask("pin", selected.node);
}

function followKeys(canvas: HTMLCanvasElement, ask: Session["ask"]): void {
  const actions: Partial<Record<string, () => void>> = {
    arrowleft: () => { ask("pan", [keyStep, 0]); },
    arrowright: () => { ask("pan", [-keyStep, 0]); },
    arrowup: () => { ask("pan", [0, keyStep]); },
    arrowdown: () => { ask("pan", [0, -keyStep]); },
    "+": () => { ask("zoom", 1.5); },
    "=": () => { ask("zoom", 1.5); },
    "-": () => { ask("zoom", 1 / 1.5); },
    f: () => { ask("fit"); },
    p: () => { togglePin(ask); },
    " ": () => { ask("run", state.graph.shown.layout !== "running"); },
    escape: () => { ask("select", undefined); },
    "/": () => document.getElementById("search")?.focus(),
  };
  canvas.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

export function followGestures(canvas: HTMLCanvasElement, ask: Session["ask"]): void {
  followPointers(canvas, ask);
  followKeys(canvas, ask);
}
