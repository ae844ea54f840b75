// For each benchmark: what `gpuassay explain` says, and the samples behind its figure.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { fieldsText, label, si } from "../../report/format";
import { groupBy, type Result, type Row } from "../../report/result";
import type { Desk } from "../core";

function samplesOf(row: Row): string {
  if (!row.samples_ns) return `${row.status}: ${row.reason ?? ""}`;
  const times = (all: number[]): string => all.map((ns) => si(ns * 1e-9, "s", 4)).join(", ");
  return [
    `${si(row.work_per_sample ?? 0, "", 4)} units of work took ${times(row.samples_ns)}`,
    row.discarded_ns?.length ? `set aside: ${times(row.discarded_ns)}` : "",
    `timed by ${row.timer === "wall" ? "the host's clock" : "the device's timestamps"}${row.clock_step_ns ? `, in steps of ${si(row.clock_step_ns * 1e-9, "s")}` : ""}`,
    fieldsText(row.tuned ?? {}),
    ...(row.notes ?? []),
  ].filter(Boolean).join("; ");
}

export function Methods({ desk, result }: { desk: Desk; result: Result }): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  const catalogue = useMemo(() => (isOpen ? desk.catalogue() : []), [isOpen]);
  if (result.results.length === 0) return null;
  return (
    <section id="methods">
      <h2>How each number was made</h2>
      <p class="note">A figure is given only if the timed program's output matched an answer worked out on the CPU. The best figure comes from the fastest sample that another confirms, and the sustained figure from the median.</p>
      <details class="card" onToggle={({ currentTarget }) => { setOpen(currentTarget.open); }}>
        <summary>What is counted, how it is checked, and every sample</summary>
        {isOpen && groupBy(result.results, (row) => row.id).map(([id, rows]) => {
          const method = catalogue.find((one) => one.id === id);
          return (
            <details key={id} class="method">
              <summary><b>{id}</b> <span class="faint">{method?.summary}</span></summary>
              <dl>
                {method && <><dt>Why it matters</dt><dd>{method.why}</dd><dt>Counted</dt><dd>{method.counted}</dd><dt>Checked</dt><dd>{method.checked}</dd></>}
                {rows.map((row) => <><dt>{rows.length > 1 ? label(row).slice(id.length) : "Samples"}</dt><dd>{samplesOf(row)}</dd></>)}
              </dl>
            </details>
          );
        })}
      </details>
    </section>
  );
}
