// What the command's parent and child processes share.
import fs from "node:fs";
import os from "node:os";

import glue from "#modules/command";
import type { Program } from "../core/module.js";

/** The signals that stop a job, with the numbers that go into the exit code. */
export const stopSignals = (["SIGINT", "SIGTERM", "SIGHUP"] as const).map((name) => [name, os.constants.signals[name]] as const);

export async function loadProgram(): Promise<Program> {
  const compiled = await WebAssembly.compile(fs.readFileSync(new URL("command.wasm", import.meta.url)));
  return { compiled, glue, environment: process.env };
}
