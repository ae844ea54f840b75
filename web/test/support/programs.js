// The programs that tests need, and folders to work in.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../../..");
export const dist = path.join(root, "dist");
export const nativeCommand = process.env.GPUASSAY ?? path.join(root, "build", "gpuassay");

/** Ends this test file as skipped, or in CI as failed. */
export function skip(reason) {
  process.stdout.write(`${reason}\n`);
  process.exit(process.env.CI ? 1 : 77);
}

export function onPath(...names) {
  return process.env.PATH.split(path.delimiter).flatMap((folder) => names.map((name) => path.join(folder, name))).find(fs.existsSync);
}

/** An empty folder, which is removed when the process ends. */
export function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gpuassay-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const storedFile = (name) => path.join(root, "tests", "data", "version-1", `${name}.json`);
