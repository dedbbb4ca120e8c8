// CodeMirror 6.44 misses a line's end when it reads typing from a line that a block widget follows, or that is
// the last in a block wrapper. It then takes that line end for deleted. This gives it back.
import { EditorState, Prec, Transaction } from "@codemirror/state";
import { difference } from "../tables/edits";

// The lowest filter runs first, so the others see the change that was meant.
export const keepLineEnds = Prec.lowest(
  EditorState.transactionFilter.of((transaction) => {
    if (!transaction.isUserEvent("input.type")) return transaction;
    const { startState: state, selection, effects, scrollIntoView } = transaction;
    const end = state.doc.lineAt(state.selection.main.to).to;
    const changes: { from: number; to: number; insert: string }[] = [];
    let isLost = false;
    transaction.changes.iterChanges((from, to, _from, _to, text) => {
      const losesIt = from <= end && to === end + 1;
      isLost ||= losesIt;
      changes.push(losesIt ? difference(from, state.sliceDoc(from, end), text.toString()) : { from, to, insert: text.toString() });
    });
    return isLost ? { changes, selection, effects, scrollIntoView, userEvent: transaction.annotation(Transaction.userEvent) } : transaction;
  }),
);
