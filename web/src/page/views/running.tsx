// A job that is under way.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { toneOf } from "../../report/dom";
import { label, si } from "../../report/format";
import { groupBy, type Row } from "../../report/result";
import type { Job } from "../state";

function outcomeOf(row: Row): JSX.Element {
  if (row.value !== undefined) return <span>{si(row.value, row.unit)}</span>;
  return <span class={toneOf(row.status)} title={row.reason}>{row.status === "not_run" ? "…" : row.status}</span>;
}

function timeLeft(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  return seconds < 90 ? `About ${String(Math.ceil(seconds))} s left` : `About ${String(Math.round(seconds / 60))} min left`;
}

export function Progress({ job }: { job: Job }): JSX.Element {
  const stop = useRef<HTMLButtonElement>(null);
  useEffect(() => stop.current?.focus(), []);
  const done = job.rows.filter((row) => row.status !== "not_run").length;
  return (
    <div class="card progress">
      <div class="spread">
        <h1>{{ run: "Measuring…", check: "Checking…", kernel: "Tuning…" }[job.kind]}</h1>
        <button type="button" id="stop" ref={stop} onClick={() => { job.stop.abort(); }}>Stop</button>
      </div>
      <progress value={job.share} aria-label="Progress" />
      <p class="spread note">
        <span class="activity">{job.activity}</span>
        <span>{timeLeft(job.secondsLeft)}</span>
      </p>
      <p class={job.wasHidden ? "caution" : "note"}>
        {job.wasHidden
          ? "The job paused while this tab was hidden, and dropped any sample that it was taking. Keep the tab in front."
          : job.kind === "run"
            ? `${String(done)} of ${String(job.rows.length)} finished. The programs take turns, so most finish near the end.`
            : `${String(done + job.checks.length)} finished.`}
      </p>
    </div>
  );
}

export function Running({ job }: { job: Job }): JSX.Element {
  return (
    <div class="running">
      <Progress job={job} />
      <div class="live">
        {groupBy(job.rows, (row) => row.group).map(([group, rows]) => (
          <section key={group}>
            <h3>{group}</h3>
            {rows.map((row) => <p key={label(row)} class="spread" data-status={row.status}><span>{label(row)}</span>{outcomeOf(row)}</p>)}
          </section>
        ))}
        {job.checks.map(({ id, status }) => <p key={id} class="spread" data-status={status}><span>{id}</span><span class={toneOf(status)}>{status}</span></p>)}
      </div>
    </div>
  );
}
