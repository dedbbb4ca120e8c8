// A selection can take in one hidden mark of a pair. Deleting it must not leave the other behind as text.
import { syntaxTree } from "@codemirror/language";
import { EditorState, type Transaction, type TransactionSpec } from "@codemirror/state";
import { sourceView } from "../source-view";
import type { Span } from "../spans";
import { type PlainEdit, plainEdit } from "./plain-edit";

/** The opening and closing marks of the styles and links around `at`, innermost first. */
function pairsAround(state: EditorState, at: number, side: -1 | 1): [Span, Span][] {
  const pairs: [Span, Span][] = [];
  for (let node = syntaxTree(state).resolveInner(at, side); node.parent; node = node.parent) {
    const [opening, closing, parenthesis] = node.name === "Link" ? node.getChildren("LinkMark") : [];
    if (opening && closing && parenthesis) pairs.push([opening, { from: closing.from, to: node.to }]);
    if (/^(?:\w*Emphasis|Strikethrough|InlineCode)$/.test(node.name)) pairs.push([node.firstChild!, node.lastChild!]);
  }
  return pairs;
}

function balanced(state: EditorState, edit: PlainEdit): TransactionSpec | undefined {
  let { from, to } = edit;
  const pairs = [...pairsAround(state, from, 1), ...pairsAround(state, to, -1)];
  const takes = (mark: Span) => from <= mark.from && mark.to <= to;
  for (const [opening, closing] of pairs) {
    const isEmptied = from <= opening.to && to >= closing.from && (!edit.insert || takes(opening) || takes(closing));
    if (isEmptied) [from, to] = [Math.min(from, opening.from), Math.max(to, closing.to)];
  }
  const byStart = new Map(pairs.map((pair) => [pair[0].from, pair]));
  let [closers, openers] = ["", ""];
  for (const [opening, closing] of byStart.values()) {
    if (takes(closing) && opening.to <= from) closers += state.sliceDoc(closing.from, closing.to);
    if (takes(opening) && to <= closing.from) openers = state.sliceDoc(opening.from, opening.to) + openers;
  }
  if (!closers && !openers && from === edit.from && to === edit.to) return undefined;

  // A mark must touch its words, so a space beside the cut goes outside it.
  const spaceBefore = closers && !edit.insert && state.sliceDoc(from - 1, from) === " " ? " " : "";
  const spaceAfter = openers && state.sliceDoc(to, to + 1) === " " ? " " : "";
  const insert = edit.insert + closers + spaceBefore + spaceAfter + openers;
  const anchor = spaceBefore ? from + closers.length : from + edit.insert.length;
  const changes = { from: from - spaceBefore.length, to: to + spaceAfter.length, insert };
  return { changes, selection: { anchor }, userEvent: edit.userEvent, scrollIntoView: true };
}

export const keepPairs = EditorState.transactionFilter.of((transaction: Transaction) => {
  const { startState: state } = transaction;
  const { from, to, empty } = state.selection.main;
  const edit = !empty && !state.field(sourceView) && plainEdit(transaction);
  const isOfSelection = edit && edit.from === from && edit.to === to && !edit.insert.includes("\n");
  return (isOfSelection && balanced(state, edit)) || transaction;
});
