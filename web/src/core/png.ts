// Encodes the core's pictures. src/report/web/png.cpp is the other side.
import { encode } from "fast-png";

import type { HostMethods, Module, Place } from "./module.js";

export function pngMethods(module: Module): HostMethods {
  return {
    encodePng: ({ pixels, side }: { pixels: Place; side: number }) => encode({ data: module.bytes(pixels), width: side, height: pixels[1] / 3 / side, channels: 3 }),
  };
}
