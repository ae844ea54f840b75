// The module that reads and writes graph files. Only a dynamic import reaches this file, so that an
// application which reads no file never downloads it.
import glue, { packed } from "#modules/files";

import { Core } from "../core/host.js";
import { unpacker } from "../core/unpack.js";
import { runtime } from "./runtime.js";

const compiled = unpacker(packed);

/** Each call gets a module of its own, whose memory is freed afterwards. */
export async function call(method: string, argument: object, onEvent?: (event: never) => void): Promise<unknown> {
  const core = await Core.start({ compiled: await compiled(), glue }, runtime);
  return core.invoke(method, core.module.encode(argument), onEvent);
}
