// Starting a job, following it, and keeping its result.
import { messageOf } from "../core/error";
import { label } from "../report/format";
import type { Result } from "../report/result";
import { linkTo } from "./address";
import { runJob, type JobEvent, type JobRequest } from "./core";
import { entryOf, forget, keep, newId } from "./entries";
import { changeKernel } from "./kernel/draft";
import { placeOf } from "./kernel/mistakes";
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
  if (row) {
    // A search adds rows as it goes.
    const index = job.rows.findIndex((old) => old.id === row.id && label(old) === label(row));
    return { ...job, rows: index < 0 ? [...job.rows, row] : job.rows.with(index, row) };
  }
  if (check) return { ...job, checks: [...job.checks, check] };
  if (!progress) return job;
  const secondsLeft = job.searchSeconds === undefined ? progress.secondsLeft : Math.max(0, job.searchSeconds - secondsSpent);
  return { ...job, ...progress, secondsLeft, share: Math.max(job.share, secondsSpent / (secondsSpent + (secondsLeft ?? Infinity))) };
}

function withDeviceName(text: string): string {
  const name = state.deviceName.trim();
  return name ? JSON.stringify({ ...(JSON.parse(text) as Result), device_name: name }) : text;
}

/** Notes the running job in the tab's history, which outlasts a reload and needs no storage. */
function markRunning(id: string | undefined): void {
  history.replaceState({ running: id }, "");
}

/** Shows mistakes in the Kernel view, with the first one's shader in front. */
function showMistakes(mistakes: string[]): void {
  const { current, shown } = state.kernel;
  const file = placeOf(mistakes[0] ?? "", current)?.file;
  changeKernel({ mistakes: [...new Set(mistakes)].slice(0, 5), shown: file && !file.endsWith(".toml") ? file : shown });
}

export async function startJob(request: JobRequest): Promise<void> {
  if (state.job) return;
  const id = newId();
  const save = (text: string): Promise<void> => keep({ id, name: "", storedAt: Date.now(), text: withDeviceName(text) });
  let job: Job = { kind: request.kind, stop: new AbortController(), activity: "starting", share: 0, rows: [], checks: [], wasHidden: false };
  if (request.kind === "kernel") job.searchSeconds = request.searchSeconds;
  update({ job, notices: [], latest: { ...state.latest, [request.kind]: undefined } });
  markRunning(id);
  if (request.kind === "kernel") showMistakes([]);

  const ended = new AbortController();
  stayAwake(ended.signal);
  document.addEventListener("visibilitychange", () => (job = { ...job, wasHidden: true }), { signal: ended.signal });
  addEventListener("hashchange", () => { markRunning(id); }, { signal: ended.signal });
  const redraw = setInterval(() => {
    if (state.job !== job) update({ job });
  }, redrawMilliseconds);
  const began = performance.now();
  try {
    const { result, winners } = await runJob(request, (event) => {
      job = advanced(job, event, (performance.now() - began) / 1000);
      if (event.checkpoint) void save(event.checkpoint);
    }, job.stop.signal);
    if (winners) {
      const rows = (JSON.parse(result) as Result).results;
      const mistakes = rows.flatMap(({ error, reason = "" }) => (error === "shader_compile" || error === "invalid_argument" ? [reason] : []));
      changeKernel({ winners });
      showMistakes(mistakes);
      // A kernel that does not compile is not worth a place among the results.
      if (mistakes.length > 0 && rows.every(({ status }) => status === "error" || status === "skipped")) return await forget(id);
    }
    await save(result);
    update({ latest: { ...state.latest, [request.kind]: id } });
  } catch (thrown) {
    // The command's advice, which follows the semicolon, names commands that a visitor does not have.
    const message = messageOf(thrown).replace(/; `gpuassay .*/s, "");
    if (request.kind === "kernel") showMistakes([message]);
    else tell("bad", `gpuassay could not start: ${message}.`);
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
