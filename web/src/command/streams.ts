// write_stream and write_descriptor of src/native/file_system.hpp. Node hears of a signal only when
// its event loop turns, so nothing here may block.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import tty from "node:tty";

import { ioError } from "./files.js";
import type { Signals } from "./signals.js";

/** Numbered as in Written. */
const [all, readerLeft, interrupted] = [0, 1, 2];

/** Tries `step` again and again for as long as it would block. */
async function whenReady<T>(step: () => T, wouldBlock: string | undefined, giveUp: AbortSignal): Promise<T> {
  for (let milliseconds = 1; ; milliseconds = Math.min(2 * milliseconds, 20)) {
    try {
      return step();
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code !== wouldBlock) throw thrown;
    }
    await sleep(milliseconds, undefined, { signal: giveUp });
  }
}

async function toPath(path: string, content: Uint8Array, giveUp: AbortSignal): Promise<void> {
  const { O_WRONLY, O_NONBLOCK, O_NOCTTY } = fs.constants;
  // ENXIO from a named pipe means that it has no reader yet.
  const descriptor = await whenReady(() => fs.openSync(path, O_WRONLY | O_NONBLOCK | O_NOCTTY), fs.statSync(path).isFIFO() ? "ENXIO" : undefined, giveUp);
  try {
    for (let done = 0; done < content.length; ) done += await whenReady(() => fs.writeSync(descriptor, content, done), "EAGAIN", giveUp);
  } finally {
    fs.closeSync(descriptor);
  }
}

function toDescriptor(descriptor: number, content: Uint8Array, giveUp: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const found = fs.fstatSync(descriptor);
    if (!found.isFIFO() && !found.isSocket() && !tty.isatty(descriptor)) {
      fs.writeFileSync(descriptor, content);
      resolve();
      return;
    }
    const stream = descriptor === 1 ? process.stdout : process.stderr;
    // The callback below gets the error too.
    if (stream.listenerCount("error") === 0) stream.on("error", () => undefined);
    giveUp.addEventListener("abort", () => { reject(new Error("interrupted")); });
    // The content is copied, since an abandoned write may outlast the module's view of it.
    stream.write(content.slice(), (error) => { if (error) reject(error); else resolve(); });
  });
}

/** `target` is a path or a descriptor. After a signal, the write may take `patience` more seconds. */
export async function writeStream(target: string | number, content: Uint8Array, patience: number, signals: Signals): Promise<number> {
  const giveUp = new AbortController();
  let since = performance.now();
  const watch = setInterval(() => {
    if (!signals.askedToStop) since = performance.now();
    if (performance.now() - since > 1000 * patience) giveUp.abort();
  }, 20);
  try {
    await (typeof target === "number" ? toDescriptor(target, content, giveUp.signal) : toPath(target, content, giveUp.signal));
    return all;
  } catch (thrown) {
    if (giveUp.signal.aborted) return interrupted;
    if ((thrown as NodeJS.ErrnoException).code !== "EPIPE") throw ioError(thrown);
    signals.noteClosedPipe();
    return readerLeft;
  } finally {
    clearInterval(watch);
  }
}
