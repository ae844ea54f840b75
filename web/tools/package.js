// Builds the npm package: the library, its types and the command.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { bundle, dist, modules, read, root, web } from "./bundle.js";
import { licencesOf } from "./licences.js";

const folder = path.join(root, "build-web", "package");

function manifest() {
  return {
    name: "gpuassay",
    version: /project\(gpuassay VERSION (\S+)/.exec(read(root, "CMakeLists.txt"))[1],
    description: "Measures what a GPU can do through WebGPU, and checks the answer behind every number. With fast primitives and graph algorithms.",
    license: "MIT",
    type: "module",
    bin: { gpuassay: "command/gpuassay.js" },
    types: "./types/library/index.d.ts",
    exports: {
      ".": { types: "./types/library/index.d.ts", node: "./library/node.js", default: "./library/index.js" },
      "./package.json": "./package.json",
    },
    engines: { node: ">=24" },
    dependencies: { webgpu: JSON.parse(read(web, "package.json")).devDependencies.webgpu },
  };
}

/** `report` is an esbuild result that holds the report's page, which the modules hold too. */
export async function buildPackage(report) {
  fs.rmSync(folder, { recursive: true, force: true });
  // The two entries of the library share all but their runtime.
  const library = await bundle({
    entryPoints: { index: "src/library/for-browsers.ts", node: "src/library/for-node.ts" },
    outdir: path.join(folder, "library"), format: "esm", splitting: true, external: ["webgpu", "node:*"], minifyIdentifiers: false, minify: false, minifySyntax: true,
  });
  const command = await bundle({
    entryPoints: ["gpuassay", "child"].map((name) => `src/command/${name}.ts`),
    outdir: path.join(folder, "command"), format: "esm", splitting: true, platform: "node", external: ["webgpu"], minify: false,
  });
  fs.copyFileSync(path.join(modules, "command.wasm"), path.join(folder, "command", "command.wasm"));
  execFileSync("npm", ["exec", "--", "tsc", "--project", "tsconfig.types.json", "--outDir", path.join(folder, "types")], { cwd: web, stdio: "inherit" });

  fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify(manifest(), null, 2));
  fs.writeFileSync(path.join(folder, "THIRD-PARTY-LICENCES.txt"), licencesOf([library, command, report]));
  fs.copyFileSync(path.join(root, "LICENSE"), path.join(folder, "LICENSE"));
  fs.copyFileSync(path.join(root, "docs", "javascript.md"), path.join(folder, "README.md"));
  execFileSync("npm", ["pack", "--pack-destination", dist], { cwd: folder, stdio: ["ignore", "ignore", "inherit"] });
}
