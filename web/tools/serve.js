// Serves the page on localhost, for `make serve`. Any web server would do.
import path from "node:path";
import process from "node:process";

import * as esbuild from "esbuild";

import { dist } from "./bundle.js";

const { port } = await (await esbuild.context({})).serve({ servedir: path.join(dist, "web"), host: "127.0.0.1" });
process.stdout.write(`Open http://localhost:${port}/ in a browser. Ctrl-C stops the server.\n`);
