// Encodes the core's pictures. src/report/web/png.cpp is the other side.
import { encode } from "fast-png";

import type { HostMethods, Module, Place } from "./module.js";

export function pngMethods(module: Module): HostMethods {
  return {
    encodePng: ({ pixels, width, height }: { pixels: Place; width: number; height: number }) => encode({ data: module.bytes(pixels), width, height, channels: 3 }),
  };
}
