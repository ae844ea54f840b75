import { runtime } from "../core/browser.js";
import { useRuntime } from "./runtime.js";

useRuntime(runtime);

export * from "./index.js";
