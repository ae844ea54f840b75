// The Node command. All of it is the C++ of src/cli/; this gives that code an operating system.
import { fork } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import readline from "node:readline";
import tty from "node:tty";

import { parentMethods, type FromChild, type Spawn } from "../core/children.js";
import { runtime } from "../core/dawn.js";
import { messageOf } from "../core/error.js";
import { Core } from "../core/host.js";
import type { Place } from "../core/module.js";
import { fileMethods, withForwardSlashes } from "./files.js";
import { loadProgram } from "./program.js";
import { Signals } from "./signals.js";
import { writeStream } from "./streams.js";

/** Dawn prints these whenever it lists adapters, about limits that gpuassay does not use. */
const dawnChatter = /^Warning: \w+ artificially reduced from /;

const spawn: Spawn = (image, onMessage, onDeath) => {
  // The child reads a graph from standard input, and whatever it prints goes to standard error.
  const child = fork(new URL("child.js", import.meta.url), { serialization: "advanced", stdio: ["inherit", 2, "pipe", "ipc"] });
  if (child.stderr) {
    readline.createInterface(child.stderr).on("line", (line) => dawnChatter.test(line) || process.stderr.write(`${line}\n`));
  }
  child.on("message", (message) => { onMessage((message as { message: FromChild }).message); });
  child.on("error", (error) => { onDeath(error.message); });
  child.on("close", (code, signal) => { onDeath(signal ? `signal: ${signal}` : `exit code ${String(code)}`); });
  child.send(image);
  return () => child.kill("SIGKILL");
};

export async function main(): Promise<never> {
  const signals = new Signals();
  signals.endAtOnce(false);
  const core = await Core.start(await loadProgram(), runtime, (self) => ({
    ...parentMethods(self, spawn),
    ...fileMethods(self.module),
    caughtSignal: () => signals.first,
    endOnSignals: (atOnce: boolean) => { signals.endAtOnce(atOnce); },
    hostName: os.hostname,
    terminalWidth: (descriptor: number) => (tty.isatty(descriptor) ? (descriptor === 1 ? process.stdout : process.stderr).columns || 80 : null),
    writeStream: (to: { target: string | number; content: Place; patience: number }) => writeStream(to.target, self.module.bytes(to.content), to.patience, signals),
  }));
  const given = process.argv.slice(2);
  const code = await core.invoke("main", core.module.encode(process.platform === "win32" ? given.map(withForwardSlashes) : given)).catch((thrown: unknown) => {
    fs.writeSync(2, `gpuassay: ${messageOf(thrown)}\n`);
    return 4;
  });
  process.exit(code as number);
}
