// The calls of src/native/file_system.hpp that never block, on any system that Node runs on.
import fs from "node:fs";
import path from "node:path";
import util from "node:util";

import { GpuassayError, messageOf } from "../core/error.js";
import type { HostMethods, Module, Place } from "../core/module.js";

/** C++ in WebAssembly splits a path only at "/", which Windows takes too. A tab's escape is left alone. */
export function withForwardSlashes(argument: string): string {
  return /^(--[\w-]+=)?\\t$/.test(argument) ? argument : argument.replaceAll("\\", "/");
}

/** An error of the file system, with only its cause as the message. */
export function ioError(thrown: unknown): GpuassayError {
  const { errno } = thrown as NodeJS.ErrnoException;
  return new GpuassayError("io", (errno ? util.getSystemErrorMessage(errno) : messageOf(thrown)).replace(/^./, (letter) => letter.toUpperCase()));
}

interface Ownership {
  owner: number;
  group: number;
  mode: number;
}

function factsOf(file: string | number): object | null {
  let found: fs.BigIntStats;
  try {
    found = typeof file === "number" ? fs.fstatSync(file, { bigint: true }) : fs.statSync(file, { bigint: true });
  } catch (thrown) {
    if (typeof file === "number" || (thrown as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw thrown;
  }
  const [bytes, hardLinks, owner, group, mode] = [found.size, found.nlink, found.uid, found.gid, found.mode & 0o7777n].map(Number);
  // The kinds are numbered as in FileFacts::Kind.
  const kind = found.isFile() ? 0 : found.isDirectory() ? 1 : 2;
  return { kind, device: String(found.dev), inode: String(found.ino), bytes, hardLinks, owner, group, mode };
}

function linkTarget(link: string): string | null {
  if (!fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return null;
  const target = fs.readlinkSync(link);
  // path.join would drop a ".." and the folder before it, which is wrong if that folder is a link.
  const joined = path.isAbsolute(target) ? target : `${path.dirname(link)}/${target}`;
  return joined.replaceAll(path.sep, "/");
}

function writeOpened(descriptor: number, content: Uint8Array, like?: Ownership): void {
  try {
    if (like) {
      fs.fchownSync(descriptor, like.owner, like.group);
      fs.fchmodSync(descriptor, like.mode);
    }
    fs.writeFileSync(descriptor, content);
    fs.fsyncSync(descriptor);
    fs.ftruncateSync(descriptor, content.length);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function fileMethods(module: Module): HostMethods {
  const methods: HostMethods = {
    factsOf,
    linkTarget,
    requireWritePermission: (file: string) => { fs.accessSync(file, fs.constants.W_OK); },
    createFile: (file: { path: string; content: Place; like?: Ownership }) => {
      writeOpened(fs.openSync(file.path, "wx", file.like ? 0o600 : 0o666), module.bytes(file.content), file.like);
    },
    overwriteFile: (file: { path: string; content: Place }) => { writeOpened(fs.openSync(file.path, "r+"), module.bytes(file.content)); },
  };
  return Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, (argument: never) => {
    try {
      return method(argument);
    } catch (thrown) {
      throw ioError(thrown);
    }
  }]));
}
