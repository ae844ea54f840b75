// Starting a job, following it, and keeping its result.
import { messageOf } from "../core/error";
import { label } from "../report/format";
import type { Result } from "../report/result";
import { linkTo } from "./address";
import { runJob, type JobEvent, type JobRequest } from "./core";
import { entryOf, keep, newId } from "./entries";
import { state, tell, update, type Job } from "./state";

/** The page is drawn by the GPU that is being measured, so it is drawn seldom. */
const redrawMilliseconds = 250;

/** Keeps the screen on until `signal` aborts. A browser drops the lock whenever the page is hidden. */
function stayAwake(signal: AbortSignal): void {
  const lock = async (): Promise<void> => {
    if (document.hidden || !("wakeLock" in navigator)) return;
    const held = await navigator.wakeLock.request("screen").catch(() => undefined);
    if (signal.aborted) await held?.release();
    else signal.addEventListener("abort", () => void held?.release());
  };
  document.addEventListener("visibilitychange", () => void lock(), { signal });
  void lock();
}

function advanced(job: Job, { start, progress, row, check }: JobEvent, secondsSpent: number): Job {
  if (start) return { ...job, rows: [...start.results, ...(start.ceilings ?? [])] };
  if (row) return { ...job, rows: job.rows.map((old) => (old.id === row.id && label(old) === label(row) ? row : old)) };
  if (check) return { ...job, checks: [...job.checks, check] };
  if (!progress) return job;
  return { ...job, ...progress, share: Math.max(job.share, secondsSpent / (secondsSpent + (progress.secondsLeft ?? Infinity))) };
}

function withDeviceName(text: string): string {
  const name = state.deviceName.trim();
  return name ? JSON.stringify({ ...(JSON.parse(text) as Result), device_name: name }) : text;
}

/** Notes the running job in the tab's history, which outlasts a reload and needs no storage. */
function markRunning(id: string | undefined): void {
  history.replaceState({ running: id }, "");
}

export async function startJob(request: JobRequest): Promise<void> {
  if (state.job) return;
  const id = newId();
  const save = (text: string): Promise<void> => keep({ id, name: "", storedAt: Date.now(), text: withDeviceName(text) });
  let job: Job = { kind: request.kind, stop: new AbortController(), activity: "starting", share: 0, rows: [], checks: [], wasHidden: false };
  update({ job, notices: [], latest: { ...state.latest, [request.kind]: undefined } });
  markRunning(id);

  const ended = new AbortController();
  stayAwake(ended.signal);
  document.addEventListener("visibilitychange", () => (job = { ...job, wasHidden: true }), { signal: ended.signal });
  addEventListener("hashchange", () => { markRunning(id); }, { signal: ended.signal });
  const redraw = setInterval(() => {
    if (state.job !== job) update({ job });
  }, redrawMilliseconds);
  const began = performance.now();
  try {
    const text = await runJob(request, (event) => {
      job = advanced(job, event, (performance.now() - began) / 1000);
      if (event.checkpoint) void save(event.checkpoint);
    }, job.stop.signal);
    await save(text);
    update({ latest: { ...state.latest, [request.kind]: id } });
  } catch (thrown) {
    // The command's advice, which follows the semicolon, names commands that a visitor does not have.
    tell("bad", `gpuassay could not start: ${messageOf(thrown).replace(/; `gpuassay .*/s, "")}.`);
  } finally {
    ended.abort();
    clearInterval(redraw);
    markRunning(undefined);
    update({ job: undefined });
  }
}

/** Says what became of a job that a reload cut short. */
export function reportCutJob(): void {
  const { running } = (history.state ?? {}) as { running?: string };
  if (!running || state.job) return;
  markRunning(undefined);
  const action = entryOf(running) && { label: "Show it", run: () => (location.hash = linkTo("results", { open: running })) };
  tell("caution", `The page was reloaded while it was working. ${action ? "What was finished by then has been kept." : "Nothing had been kept by then."}`, action);
}
