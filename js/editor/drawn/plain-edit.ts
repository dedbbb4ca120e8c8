// Tells the user's typing, pasting and deleting from commands, input methods and changes from elsewhere.
import type { Transaction } from "@codemirror/state";
import type { Span } from "../spans";

export interface PlainEdit extends Span {
  insert: string;
  userEvent: string;
}

const EVENTS = ["input.type", "input.paste", "delete.backward", "delete.forward", "delete.selection", "delete.cut"];

export function plainEdit(transaction: Transaction): PlainEdit | undefined {
  const userEvent = EVENTS.find((event) => transaction.isUserEvent(event));
  if (!userEvent || transaction.isUserEvent("input.type.compose") || transaction.effects.length) return undefined;
  const edits: PlainEdit[] = [];
  transaction.changes.iterChanges((from, to, _from, _to, text) => edits.push({ from, to, insert: text.toString(), userEvent }));
  return edits.length === 1 ? edits[0] : undefined;
}
