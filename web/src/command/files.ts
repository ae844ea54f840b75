// Writing files as src/native/write_file.hpp says, on any system that Node runs on.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import util from "node:util";

import { GpuassayError, messageOf } from "../core/error.js";

/** C++ in WebAssembly splits a path only at "/", which Windows takes too. A tab's escape is left alone. */
export function withForwardSlashes(argument: string): string {
  return /^(--[\w-]+=)?\\t$/.test(argument) ? argument : argument.replaceAll("\\", "/");
}

function writing(name: string, write: (old: fs.Stats | undefined) => void): void {
  try {
    const old = fs.statSync(name, { throwIfNoEntry: false });
    if (old?.isDirectory() || name.endsWith("/")) throw new Error("it is a folder");
    write(old);
  } catch (thrown) {
    const { errno } = thrown as NodeJS.ErrnoException;
    throw new GpuassayError("io", `cannot write ${name}: ${errno ? util.getSystemErrorMessage(errno) : messageOf(thrown)}`);
  }
}

/** Gives `use` a new file in the folder of the target, and then removes that file if it is still there. */
function withDraft(name: string, old: fs.Stats | undefined, use: (draft: string, target: string) => void): void {
  const target = old ? fs.realpathSync(name) : name;
  // The name includes the host, since nodes of a cluster may share a folder and a process id.
  const draft = path.join(path.dirname(target), `.gpuassay-${os.hostname()}-${String(process.pid)}.tmp`);
  fs.writeFileSync(draft, "", { flag: "wx" });
  try {
    use(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export function requireWritable(name: string): void {
  writing(name, (old) => {
    if (old) fs.accessSync(name, fs.constants.W_OK);
    if (!old || old.isFile()) withDraft(name, old, () => undefined);
  });
}

export function replaceFile(name: string, content: Uint8Array): void {
  writing(name, (old) => {
    // A device or a pipe is written in place: a rename would replace it.
    if (old && !old.isFile()) {
      fs.writeFileSync(name, content);
      return;
    }
    withDraft(name, old, (draft, target) => {
      fs.writeFileSync(draft, content, { flush: true });
      if (old) fs.chmodSync(draft, old.mode);
      fs.renameSync(draft, target);
    });
  });
}
