// One file in CodeMirror, with its mistakes marked at their lines.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { edit } from "../kernel/draft";
import { languageOf } from "../kernel/languages";
import type { Mistake } from "../kernel/mistakes";

function diagnosticOf({ line, column, cause }: Mistake, document: Text): Diagnostic {
  const { from, to, text } = document.line(Math.min(Math.max(line, 1), document.lines));
  if (column === undefined) return { from, to, severity: "error", message: cause };
  const before = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, column - 1)).length;
  const length = /^\w+|^./.exec(text.slice(before))?.[0].length ?? 0;
  return { from: from + before, to: from + before + length, severity: "error", message: cause };
}

/** `mistakes` are those of this file. Ctrl-Enter submits the form that holds the editor. */
export function Editor({ name, text, mistakes }: { name: string; text: string; mistakes: Mistake[] }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  useLayoutEffect(() => {
    const submit = (): boolean => {
      parent.current?.closest("form")?.requestSubmit();
      return true;
    };
    const view = (editor.current = new EditorView({
      parent: parent.current ?? undefined,
      doc: text,
      extensions: [
        lineNumbers(), lintGutter(), history(), indentOnInput(), bracketMatching(), EditorView.lineWrapping, languageOf(name),
        keymap.of([{ key: "Mod-Enter", run: submit }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": name }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((change) => change.isUserEvent("replace"))) edit(name, state.doc.toString());
        }),
      ],
    }));
    return () => { view.destroy(); };
  }, [name]);
  useLayoutEffect(() => {
    const view = editor.current;
    if (view && !view.state.toText(text).eq(view.state.doc)) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, userEvent: "replace" });
  }, [name, text]);
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view) return;
    const diagnostics = mistakes.map((mistake) => diagnosticOf(mistake, view.state.doc));
    view.dispatch(setDiagnostics(view.state, diagnostics));
    if (diagnostics[0]) view.dispatch({ selection: { anchor: diagnostics[0].from }, effects: EditorView.scrollIntoView(diagnostics[0].from, { y: "nearest", yMargin: 60 }) });
  }, [name, JSON.stringify(mistakes)]);
  return <div class="editor" ref={parent} data-file={name} />;
}
