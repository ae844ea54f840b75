// The licences of all that a build holds, as their packages carry them.
import fs from "node:fs";
import path from "node:path";

import { read, root, web } from "./bundle.js";

const compiledIn = { ".env": ["cli11", "fast_float", "fmt", "inja", "nlohmann_json", "tomlplusplus"], ".env-web": ["emscripten"] };

/** Emscripten's own licence does not cover the C and C++ libraries that it links. */
const systemLibraries = ["libc/musl/COPYRIGHT", "libcxx/LICENSE.TXT"];

function filesMatching(pattern, folder) {
  const found = fs.globSync(pattern, { cwd: folder }).map((name) => path.join(folder, name)).filter((file) => fs.statSync(file).isFile());
  if (found.length === 0) throw new Error(`No licence is in ${folder}. If a package cache was cleaned, run \`make distclean\` first.`);
  return found.sort();
}

function condaLicences(environment, name) {
  const [record] = filesMatching(`${name}-[0-9]*.json`, path.join(root, environment, "conda-meta"));
  return filesMatching("{info,share}/licenses/**", JSON.parse(read(record)).link.source);
}

/** `builds` are esbuild's results. */
export function licencesOf(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const bundled = new Set(inputs.flatMap((input) => /^node_modules\/((@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? []));
  const all = [
    ...[...bundled].sort().map((name) => [name, filesMatching("[Ll][Ii][Cc][Ee][Nn]*", path.join(web, "node_modules", name))]),
    ...Object.entries(compiledIn).flatMap(([environment, names]) => names.map((name) => [name, condaLicences(environment, name)])),
    ["dejavu-fonts-ttf", filesMatching("LICENSE", path.join(root, "build-web", "web", "node_modules", "dejavu-fonts-ttf"))],
    ...systemLibraries.map((file) => [path.dirname(file), filesMatching(`emscripten-*/system/lib/${file}`, path.join(root, ".env-web", "lib"))]),
  ];
  return all.map(([name, files]) => `==== ${name}\n\n${files.map((file) => read(file)).join("\n")}`).join("\n");
}
