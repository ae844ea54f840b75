// What the page's and the package's builds share: esbuild, with the modules that src/built.d.ts declares.
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import * as esbuild from "esbuild";

export const web = path.resolve(import.meta.dirname, "..");
export const root = path.resolve(web, "..");
export const modules = path.join(root, "build-web", "modules");
export const dist = path.join(root, "dist");

export const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");

function moduleSource(name) {
  const packed = gzipSync(fs.readFileSync(path.join(modules, `${name}.wasm`)), { level: 9 }).toString("base64");
  return `export { default } from "./${name}.mjs"; export const packed = "${packed}";`;
}

/**
 * Emscripten's script finds its .wasm file beside itself, which a bundler would try to follow. That
 * code never runs, because src/core/module.ts supplies the module.
 */
function withoutOwnAddress(script) {
  return script.replace(/new URL\(['"]\w+\.wasm['"], import\.meta\.url\)\.href/g, '""').replaceAll("import.meta.url", '""');
}

/** `sources` has the text of each further module whose name starts with "#". */
export function bundle(options, sources = {}) {
  const supply = (build) => {
    build.onResolve({ filter: /^#/ }, ({ path: name }) => ({ path: name, namespace: "built" }));
    build.onLoad({ filter: /./, namespace: "built" }, ({ path: name }) => ({ contents: sources[name] ?? moduleSource(path.basename(name)), resolveDir: modules }));
    build.onLoad({ filter: /(compute|files|assay)\.mjs$/ }, ({ path: file }) => ({ contents: withoutOwnAddress(read(file)) }));
  };
  return esbuild.build({
    absWorkingDir: web, bundle: true, minify: true, target: "es2022", charset: "utf8", legalComments: "none", metafile: true, logLevel: "warning",
    plugins: [{ name: "built", setup: supply }],
    ...options,
  });
}
