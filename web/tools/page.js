// Builds the web page, as one file.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import { bundle, dist, read, root, web } from "./bundle.js";
import { licencesOf } from "./licences.js";

function references() {
  const folder = path.join(root, "results");
  return fs.readdirSync(folder).sort().map((file) => ({ name: path.parse(file).name, text: JSON.stringify(JSON.parse(read(folder, file))) }));
}

/** An example's files are those whose names start with the name of its spec. */
function examples() {
  const folder = path.join(root, "examples", "kernels");
  const files = fs.readdirSync(folder).sort();
  const filesOf = (name) => Object.fromEntries(files.filter((file) => file.startsWith(name)).map((file) => [file, read(folder, file)]));
  return Object.fromEntries(files.filter((file) => file.endsWith(".toml")).map((spec) => path.parse(spec).name).map((name) => [name, filesOf(name)]));
}

/** Returns esbuild's result for the page's script. */
export async function buildPage() {
  const inMemory = (entry, sources) => bundle({ entryPoints: [entry], write: false, format: "iife", loader: { ".wgsl": "text" } }, sources);
  const worker = await inMemory("src/page/worker.ts");
  const app = await inMemory("src/page/main.tsx", {
    "#worker": `export const script = ${JSON.stringify(worker.outputFiles[0].text)};`,
    "#examples": `export const examples = ${JSON.stringify(examples())};`,
    "#references": `export const references = ${JSON.stringify(references())};`,
  });
  const script = app.outputFiles[0].text;
  const parts = {
    script,
    hash: `sha256-${createHash("sha256").update(script).digest("base64")}`,
    style: (await inMemory("src/page/page.css")).outputFiles[0].text,
    licences: licencesOf([app, worker]).replaceAll("-->", "->"),
  };
  fs.mkdirSync(path.join(dist, "web"), { recursive: true });
  fs.writeFileSync(path.join(dist, "web", "index.html"), read(web, "src/page/index.html").replace(/@(\w+)@/g, (_, name) => parts[name]));
  return app;
}
