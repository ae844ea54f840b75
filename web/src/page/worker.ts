// The worker in which the page uses the device. Ending the worker is how a job is stopped.
import glue from "#modules/assay";

import { runtime } from "../core/browser";
import { childMethods, type FromChild } from "../core/children";
import { Core } from "../core/host";
import type { Image } from "../core/module";
import type { Opening } from "./graph/protocol";
import { explore } from "./graph/worker/main";

export interface ToWorker {
  hidden?: boolean;
  /** Only in the first message. */
  start?: { compiled: WebAssembly.Module; image: Image };
  /** Makes this the Graph view's worker, whose later messages are its own. */
  graph?: Opening;
}

const send = (message: FromChild): void => { postMessage(message); };
let core: Core | undefined;
let hidden = false;

async function work({ compiled, image }: NonNullable<ToWorker["start"]>): Promise<void> {
  core = await Core.start({ compiled, glue }, runtime, (self) => childMethods(self, send));
  core.pauses.hidden = hidden;
  await core.module.beChild(image);
  send(null);
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  hidden = data.hidden ?? false;
  if (core) core.pauses.hidden = hidden;
  if (data.start) work(data.start).catch(reportError);
  if (data.graph) explore(data.graph);
};
