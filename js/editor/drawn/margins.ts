// Editing beside the hidden marks that start a line.
import { syntaxTree } from "@codemirror/language";
import { EditorSelection, EditorState, type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { sourceView } from "../source-view";
import type { Span } from "../spans";
import { toggleTask } from "./markers";

/** The last of the marks that start the line at `at`, with the space after it. */
function openingMark(state: EditorState, at: number): (Span & { name: string }) | undefined {
  const line = state.doc.lineAt(at);
  let last: (Span & { name: string }) | undefined;
  if (state.field(sourceView)) return undefined;
  syntaxTree(state).iterate({
    from: line.from,
    to: line.to,
    enter({ name, from, to }) {
      const isMark = /^(?:(?:Header|List|Quote|Footnote)Mark|TaskMarker)$/.test(name) && state.sliceDoc(to, to + 1) === " ";
      if (isMark && !state.sliceDoc(last?.to ?? line.from, from).trim()) last = { name, from, to: to + 1 };
    },
  });
  return last;
}

/** A click before a bullet or a heading, or a jump to its line, means the start of its words. */
const clickPastMarks = EditorState.transactionFilter.of((transaction) => {
  const { head, empty } = transaction.newSelection.main;
  const isAimed = transaction.isUserEvent("select.pointer") || transaction.isUserEvent("select.line");
  const mark = empty && isAimed && openingMark(transaction.startState, head);
  return mark && head < mark.to ? [transaction, { selection: EditorSelection.cursor(mark.to, 1) }] : transaction;
});

function unmakeHeading(view: EditorView): boolean {
  const { head, empty } = view.state.selection.main;
  const mark = openingMark(view.state, head);
  if (!empty || mark?.name !== "HeaderMark" || mark.to !== head) return false;
  view.dispatch({ changes: { from: mark.from, to: mark.to }, userEvent: "delete" });
  return true;
}

export const marginEditing: Extension = [
  clickPastMarks,
  Prec.highest(
    keymap.of([
      { key: "Backspace", run: unmakeHeading },
      { key: "Mod-Enter", run: (view) => toggleTask(view, view.state.selection.main.head) },
    ]),
  ),
];
