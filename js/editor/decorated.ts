// Decorations that follow from the syntax tree of what is in view.
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

export function decorated(decorate: (view: EditorView) => DecorationSet): Extension {
  return ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update({ docChanged, viewportChanged, state, startState }: ViewUpdate) {
        if (docChanged || viewportChanged || syntaxTree(state) !== syntaxTree(startState)) this.decorations = decorate(view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
