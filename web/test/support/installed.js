// The npm package, installed from its tarball into an empty folder.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { dist, skip, temporaryFolder } from "./programs.js";

const [tarball] = fs.globSync(path.join(dist, "gpuassay-*.tgz"));
if (!tarball) skip("This needs `make web`.");

export const project = temporaryFolder();
fs.writeFileSync(path.join(project, "package.json"), '{"type": "module"}');
execFileSync("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error", tarball], { cwd: project });

export const nodeCommand = path.join(project, "node_modules", ".bin", "gpuassay");

/** Imports a package as the project's own code would. */
export function importInProject(name) {
  const file = path.join(project, `import-${name}.js`);
  fs.writeFileSync(file, `export * from "${name}";`);
  return import(file);
}
