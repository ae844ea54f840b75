// Headless browsers with WebGPU, and a server for them.
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { onPath, skip, temporaryFolder } from "./programs.js";

const playwright = await import("playwright-core").catch(() => skip("This needs `npm ci` in web/."));

const downloadsPath = temporaryFolder();
const webgpu = ["--enable-unsafe-webgpu", "--enable-features=Vulkan"];
const onCard = [...webgpu, "--ignore-gpu-blocklist", "--use-angle=vulkan", "--disable-vulkan-surface"];

/** Chromium's flags on Linux, for each way of running it. */
const chromiumFlags = {
  software: [...webgpu, "--use-webgpu-adapter=swiftshader", "--use-angle=swiftshader", "--use-vulkan=swiftshader"],
  gpu: onCard,
  developer: [
    ...onCard,
    "--enable-webgpu-developer-features",
    "--enable-dawn-features=allow_unsafe_apis,vulkan_enable_f16_on_nvidia,use_vulkan_memory_model",
    "--disable-dawn-features=adapter_blocklist",
  ],
};

// playwright-core is held at 1.64, because later versions send a command that Firefox 153 lacks.

/** `name` is "firefox", or "chromium" with perhaps a key of chromiumFlags, as in "chromium-gpu". */
export function launch(name) {
  if (name === "firefox") {
    const executablePath = onPath("firefox-esr", "firefox") ?? skip("This needs Firefox on the PATH.");
    const firefoxUserPrefs = { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true };
    return playwright.firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath, firefoxUserPrefs });
  }
  const executablePath = onPath("chromium", "chromium-browser", "google-chrome") ?? skip("This needs Chromium on the PATH.");
  return playwright.chromium.launch({ executablePath, downloadsPath, args: chromiumFlags[name.split("-")[1] ?? "software"] });
}

/** Serves `folder` on localhost with no special headers. Returns its address, and the paths that were asked for. */
export async function serve(folder) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    const file = path.join(folder, request.url === "/" ? "index.html" : request.url);
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    return response.writeHead(200, { "content-type": file.endsWith(".js") ? "text/javascript" : "text/html" }).end(fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return { address: `http://127.0.0.1:${server.address().port}/`, requests };
}

/** Presses `button`, and moves the download to `file`. Playwright does not hear of Firefox's downloads, so this watches the folder. */
export async function download(page, button, file) {
  await page.click(button);
  for (let attempt = 0; attempt < 600; ++attempt) {
    await sleep(100);
    const [name, ...more] = fs.readdirSync(downloadsPath);
    if (!name || more.length > 0 || /\.(part|crdownload)$/.test(name) || fs.statSync(path.join(downloadsPath, name)).size === 0) continue;
    fs.copyFileSync(path.join(downloadsPath, name), file);
    fs.rmSync(path.join(downloadsPath, name));
    return file;
  }
  throw new Error("nothing was downloaded");
}
