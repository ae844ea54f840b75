import { runtime } from "../core/dawn.js";
import { useRuntime } from "./runtime.js";

useRuntime(runtime);

export * from "./index.js";
