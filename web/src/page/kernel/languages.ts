// Colours for WGSL and TOML in the editor.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const keywords = "alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let loop override requires return struct switch true var while";

const wgsl = simpleMode({
  start: [
    { regex: /\/\/.*/, token: "comment" },
    { regex: /\/\*/, token: "comment", push: "comment" },
    { regex: /\{\{.*?\}\}|\{%.*?%\}|[#@]\w+/, token: "meta" },
    { regex: /"[^"]*"/, token: "string" },
    { regex: new RegExp(`(?:${keywords.replaceAll(" ", "|")})\\b`), token: "keyword" },
    { regex: /(?:[fiu](?:16|32|64)|bool|vec[234][fhiu]?|mat[234]x[234][fh]?|array|atomic|ptr|sampler|texture_\w+)\b/, token: "typeName" },
    { regex: /[A-Za-z_]\w*/, token: null },
    { regex: /\d[\w.]*/, token: "number" },
    { regex: /[{(]/, indent: true },
    { regex: /[})]/, dedent: true },
  ],
  comment: [
    { regex: /\/\*/, token: "comment", push: "comment" },
    { regex: /\*\//, token: "comment", pop: true },
    { regex: /./, token: "comment" },
  ],
  languageData: { commentTokens: { line: "//" } },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: [tags.keyword, tags.atom], color: "var(--accent)" },
  { tag: [tags.typeName, tags.string], color: "var(--good)" },
  { tag: [tags.number, tags.meta], color: "var(--caution)" },
]);

export function languageOf(file: string): Extension {
  return [StreamLanguage.define(file.endsWith(".toml") ? toml : wgsl), syntaxHighlighting(colours)];
}
