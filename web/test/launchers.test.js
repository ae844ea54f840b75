// Runs the launchers' lines of docs/reports.md as they are written, with one rank that fails.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { nativeCommand, root, skip, temporaryFolder } from "./support/programs.js";

const mpi = path.join(root, ".env-test", "bin");
if (!fs.existsSync(path.join(mpi, "mpirun"))) skip("This needs Open MPI, which `make test` installs.");

const docs = fs.readFileSync(path.join(root, "docs", "reports.md"), "utf8").replaceAll("\\\n", "");
const documented = (launcher) => new RegExp(`^${launcher} .*`, "m").exec(docs)[0];

const scripts = {
  // This host has one device, so every rank is given that one, and a short job. Rank 3 exits with 3, and the others outlast it.
  gpuassay: `rank=\${OMPI_COMM_WORLD_RANK:-\${RANK:-$SLURM_PROCID}}
    export SLURM_LOCALID=0
    [ -z "$OMPI_COMM_WORLD_RANK" ] || export OMPI_COMM_WORLD_LOCAL_RANK=0
    [ -z "$LOCAL_RANK" ] || export LOCAL_RANK=0 SLURM_LOCALID=7
    if [ "$1" = run ]; then job="--quick --memory-budget 64MiB f32-sqrt"; else job=self-check; fi
    if [ $rank = 3 ]; then "${nativeCommand}" "$@" $job; touch failed; exit 3; fi
    until [ -e failed ]; do sleep 0.1; done
    sleep 3
    exec "${nativeCommand}" "$@" $job`,
  // Stand-ins that set each launcher's variables. Like the real torchrun, this one runs inside a Slurm job, and fails with its first rank.
  srun: `while [ "$1" != gpuassay ]; do shift; done
    for rank in 3 0; do SLURM_PROCID=$rank "$@"; done`,
  torchrun: `while [ "$1" != sh ]; do shift; done
    for rank in 3 0; do SLURM_PROCID=0 PMIX_RANK=0 RANK=$rank LOCAL_RANK=$rank "$@" || exit 1; done`,
};

/** Runs `line` in an empty folder, and returns the complete results that it left in out/. */
function launch(line) {
  const cwd = temporaryFolder();
  for (const [name, text] of Object.entries(scripts)) fs.writeFileSync(path.join(cwd, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const env = {
    ...process.env,
    PATH: [cwd, mpi, process.env.PATH].join(path.delimiter),
    OMPI_ALLOW_RUN_AS_ROOT: "1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: "1",
    // Open MPI is told that this host has room for eight ranks, whatever its cores.
    PRTE_MCA_prte_set_default_slots: "8",
    PRTE_MCA_hwloc_default_binding_policy: "none",
  };
  const { stderr } = spawnSync("sh", ["-c", line], { cwd, env, encoding: "utf8" });
  assert.ok(fs.existsSync(path.join(cwd, "failed")), stderr);
  return fs.globSync("out/*.json", { cwd }).filter((file) => JSON.parse(fs.readFileSync(path.join(cwd, file), "utf8")).complete).sort();
}

test("under mpirun the healthy ranks outlive one that fails, which takes the documented option", () => {
  const line = documented("mpirun");
  assert.deepEqual(launch(line), Array.from({ length: 8 }, (_, rank) => `out/check-${rank}.json`));
  assert.deepEqual(launch(line.replace(/--runtime-options \S+/, "")), ["out/check-3.json"]);
});

test("under torchrun in a Slurm job, torchrun's ranks count", () => {
  assert.deepEqual(launch(documented("torchrun")).map((file) => /\d+\.json$/.exec(file)[0]), ["0.json", "3.json"]);
});

test("under srun the folder is made, and the file is named for the host and the card", () => {
  assert.match(launch(documented("srun")).join(), /^out\/.+-0\.json$/);
});
