import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(js.configs.recommended, ts.configs.strict, {
  // A test runs in Node, and hands some of its functions to a browser.
  files: ["test/**", "benchmarks/**"],
  languageOptions: { globals: { ...globals.node, ...globals.browser } },
});
