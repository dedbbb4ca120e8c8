// A link that is drawn with a mark, such as a citation, keeps its hidden syntax whole. Its words are edited like any others.
import { EditorState, type Extension, Prec, type Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Span } from "../spans";
import { plainEdit } from "./plain-edit";
import type { MarkedLink } from "./sketch";
import { decorateText, drawnText } from "./text";

function linksIn(state: EditorState, area: Span): MarkedLink[] {
  const links = new Set<MarkedLink>();
  for (const range = decorateText(state, area, []).iter(); range.value; range.next()) {
    const { link } = range.value.spec as { link?: MarkedLink };
    if (link) links.add(link);
  }
  return [...links];
}

/** Deleting at an edge selects the link, as it does a picture. An edit of the selected mark is one of the whole link. */
function keepWhole(transaction: Transaction) {
  const { startState: state } = transaction;
  const edit = plainEdit(transaction);
  if (!edit || edit.from === edit.to) return transaction;
  const { empty } = state.selection.main;
  const touches = (part: Span) => edit.from < part.to && part.from < edit.to;
  const isOnly = (part: Span) => part.from <= edit.from && edit.to <= part.to;
  const cut = linksIn(state, edit).filter(({ opening, ending }) => (empty ? touches(opening) !== touches(ending) : isOnly(opening) || isOnly(ending)));
  if (!cut.length) return transaction;

  const from = Math.min(edit.from, ...cut.map(({ opening }) => opening.from));
  const to = Math.max(edit.to, ...cut.map(({ ending }) => ending.to));
  if (empty) return { selection: { anchor: from, head: to }, userEvent: "select" };
  return { changes: { from, to, insert: edit.insert }, selection: { anchor: from + edit.insert.length }, userEvent: edit.userEvent, scrollIntoView: true };
}

/** A new line at either end of the words starts outside the link. The key then does what it always does. */
function stepOut(view: EditorView): boolean {
  const range = view.state.selection.main;
  for (const { opening, ending } of range.empty ? linksIn(view.state, range) : []) {
    if (range.head === ending.from) view.dispatch({ selection: { anchor: ending.to } });
    else if (range.head === opening.to) view.dispatch({ selection: { anchor: opening.from } });
  }
  return false;
}

export const markedLinkEditing: Extension = [
  EditorView.atomicRanges.of((view) => drawnText(view).update({ filter: (_from, _to, { spec }) => "link" in spec })),
  // Filters run from the lowest precedence up, and the one for pairs would put a deleted mark back.
  Prec.lowest(EditorState.transactionFilter.of(keepWhole)),
  Prec.highest(keymap.of([{ key: "Enter", run: stepOut, shift: stepOut }])),
];
