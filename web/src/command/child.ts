// The process in which the Node command uses a device. Only this process loads Dawn.
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";

import { childMethods, type FromChild } from "../core/children.js";
import { runtime } from "../core/dawn.js";
import { Core } from "../core/host.js";
import type { Image } from "../core/module.js";
import { pngMethods } from "../core/png.js";
import { loadProgram, stopSignals } from "./program.js";

// The parent decides what a signal means. A child with no parent has no use, and may be stuck in Dawn.
for (const [name] of stopSignals) process.on(name, () => undefined);
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

// A Vulkan driver may call libwayland, which prints "error:" if this is not set, as on a server.
process.env.XDG_RUNTIME_DIR ??= "/";

const send = (message: FromChild): Promise<unknown> => new Promise((resolve) => process.send?.({ message }, resolve));
const image = once(process, "message") as Promise<[Image]>;
const core = await Core.start(await loadProgram(), runtime, (self) => ({
  ...childMethods(self, send),
  ...pngMethods(self.module),
  // Node hears of a signal only when its event loop turns.
  wasHeldBack: () => setImmediate().then(() => setImmediate()).then(() => self.pauses.wasHeldBack()),
}));
// Dawn waits for a device by spinning on setImmediate, which takes a core from a software device.
const { setImmediate: spin } = globalThis;
const neverSet = new Int32Array(new SharedArrayBuffer(4));
Object.assign(globalThis, {
  setImmediate(poll: () => void): unknown {
    if (core.backend.device?.info.type === "cpu") Atomics.wait(neverSet, 0, 0, 0.05);
    return spin(poll);
  },
});

runtime.watchPauses(core.pauses, new AbortController().signal);
await core.module.beChild((await image)[0]);
await send(null);
