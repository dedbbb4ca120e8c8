// Changes to the text, as the Rust UI gives and takes them.
import { Annotation, type ChangeSet, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { isCursorInSight, samePlace } from "./place";

/** Sorted, and all in the offsets of the text before them. */
interface Change {
  from: number;
  to: number;
  insert: string;
}

interface Update {
  changes: Change[];
  /** In the text after them. */
  selection: { anchor: number; head: number };
}

const fromOutside = Annotation.define<true>();

export function isUserChange(transaction: Transaction): boolean {
  return transaction.docChanged && !transaction.annotation(fromOutside);
}

export function changesAsJson(changes: ChangeSet): string {
  const listed: Change[] = [];
  // Half of a surrogate pair has no UTF-8, and its stand-in takes the same room.
  changes.iterChanges((from, to, _from, _to, text) => {
    listed.push({ from, to, insert: text.toString().replace(/\p{Surrogate}/gu, "\ufffd") });
  });
  return JSON.stringify(listed);
}

export function selectionAsJson({ state }: EditorView): string {
  const { anchor, head } = state.selection.main;
  return JSON.stringify({ anchor, head });
}

export function update(view: EditorView, json: string): void {
  const given = JSON.parse(json) as Update;
  const changes = view.state.changes(given.changes);
  const mapped = view.state.selection.main.map(changes);
  const isElsewhere = mapped.anchor !== given.selection.anchor || mapped.head !== given.selection.head;
  const follows = isElsewhere && isCursorInSight(view);
  view.dispatch({
    changes,
    // Setting it ends a composition, so it is left alone where it would come to the same place.
    selection: isElsewhere ? given.selection : undefined,
    effects: samePlace(view, changes),
    annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
  });
  // Someone who is typing in a block that moves goes with it. In the same step, keeping the place would overrule that.
  if (follows) requestAnimationFrame(() => view.dispatch({ scrollIntoView: true }));
}
