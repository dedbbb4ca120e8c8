// Keeps the cursor inside cells, and keeps typing, pasting and deleting from breaking a table.
import { EditorSelection, EditorState, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Span } from "../spans";
import { difference } from "./edits";
import { type Cell, cellAt, escapePipes, isGridShown, needsOpeningPipe, placeAt, type Row, rowAt, rowOfLine, RULE, shownText, type Table, tableAt } from "./table";

interface Change extends Span {
  insert: string;
}

/** What is done in place of a change. The cursor is an offset in the text that this alone would leave. */
interface Mended {
  changes: Change[];
  cursor: number;
}

const GUARDED = ["input.type", "input.paste", "input.drop", "input.replace", "delete", "move.drop"];

function inCell(row: Row, cell: Cell, change: Change): Mended {
  const splitsEscape = (at: number) => at > cell.from && cell.raw.startsWith("\\|", at - cell.from - 1);
  const from = change.from - Number(splitsEscape(change.from));
  const to = change.to === change.from ? from : change.to + Number(splitsEscape(change.to));
  const insert = change.insert.replace(/^\n+|\n+$/g, "").replace(/\s*\n\s*/g, " ");
  const before = cell.raw.slice(0, from - cell.from) + insert;
  const typed = before + cell.raw.slice(to - cell.from);

  const opening = cell === row.cells[0] && !row.isOpened && needsOpeningPipe(typed) ? "|" : "";
  const closing = cell === row.cells.at(-1) && !row.isClosed && !typed.trim() ? "|" : "";
  const spacer = /(?<!\\)(?:\\\\)*\\$/.test(typed) ? " " : "";
  const raw = opening + escapePipes(typed) + spacer + closing;
  const cursor = cell.from + opening.length + escapePipes(before).length;
  return { changes: [raw === typed ? { from, to, insert } : difference(cell.from, cell.raw, raw)], cursor };
}

/** Empties the part of each cell that the change covers. Its text goes into the first. */
function inCells(state: EditorState, table: Table, change: Change): Mended {
  const start = placeAt(state, Math.max(change.from, table.from))!;
  const end = placeAt(state, Math.min(change.to, table.to))!;
  const parts: Mended[] = [];
  for (let index = start.row; index <= Math.max(start.row, end.row); index++) {
    const row = rowAt(state, table, index);
    for (const cell of row.cells.slice(index === start.row ? start.column : 0, index === end.row ? end.column + 1 : undefined)) {
      const text = shownText(state, cell);
      const within = (at: number) => Math.min(Math.max(at, text.from), text.to);
      const part = { from: within(change.from), to: within(change.to), insert: parts.length === 0 ? change.insert : "" };
      parts.push(part.from === part.to && !part.insert ? { changes: [], cursor: part.from } : inCell(row, cell, part));
    }
  }
  return { changes: parts.flatMap((part) => part.changes), cursor: parts[0]?.cursor ?? change.from };
}

/** A table with the blank line on each side of it, without which its neighbours would join it. */
function withMargins({ doc }: EditorState, table: Table): Span {
  const start = doc.lineAt(table.from).from;
  const above = /\n{0,2}$/.exec(doc.sliceString(Math.max(0, start - 2), start))![0];
  const below = /^\n{0,2}/.exec(doc.sliceString(table.to, table.to + 2))![0];
  return { from: start - above.length, to: table.to + below.length };
}

function tableNear(state: EditorState, at: number): Table | null {
  const nearby = [at, at - 1, at - 2, at + 1, at + 2].filter((near) => near >= 0 && near <= state.doc.length);
  const tables = [...new Set(nearby.map((near) => state.doc.lineAt(near).to))].map((end) => tableAt(state, end));
  return tables.find((table) => table && withMargins(state, table).from <= at && at <= withMargins(state, table).to) ?? null;
}

function mend(state: EditorState, change: Change): Mended {
  const { from, to, insert } = change;
  const plain = { changes: [change], cursor: from + insert.length };
  const isCut = (table: Table | null) => table && (from > table.from || to < table.to);
  const [first, last] = [tableNear(state, from), tableNear(state, to)].map((table) => (isCut(table) ? table : null));
  if (!first && !last) return plain;

  const opening = first && from >= state.doc.lineAt(first.from).from ? first : null;
  const closing = last && to <= last.to ? last : null;
  // Replace all also finds the dashes under the header, which are not shown.
  const line = state.doc.lineAt(from);
  if (opening && from < to && to <= line.to && rowOfLine(opening, line) === RULE) return { changes: [], cursor: from };
  if (opening && from <= opening.to && to <= opening.to) return inCells(state, opening, change);
  if (from === to) return besideTable(state, change, opening, closing) ?? plain;

  const startsInside = opening && from <= opening.to;
  const head = startsInside ? inCells(state, opening, change) : null;
  const tail = closing && to > closing.from ? inCells(state, closing, { ...change, insert: "" }) : null;
  const gapFrom = opening ? Math.max(from, withMargins(state, opening).to) : from;
  const gapTo = closing ? Math.min(to, withMargins(state, closing).from) : to;
  const start = Math.min(gapFrom, to);
  const between = { from: start, to: Math.max(start, gapTo), insert: head ? "" : insert };
  // With nothing to delete, the cursor steps into the table.
  const edge = state.selection.main.head === to ? (opening?.to ?? from) : (closing?.from ?? from);
  const isIdle = between.from === between.to && !between.insert;
  const cursor = head?.cursor ?? (isIdle ? edge : start + between.insert.length);
  return { changes: [...(head?.changes ?? []), between, ...(tail?.changes ?? [])], cursor };
}

/** Text on the blank line beside a table gets a new blank line, or it would be read as a row. */
function besideTable(state: EditorState, { from, insert }: Change, above: Table | null, below: Table | null): Mended | null {
  if (state.doc.lineAt(from).length > 0) return null;
  const lead = above?.to === from - 1 && !insert.startsWith("\n") ? "\n" : "";
  const isOverText = (lead || below) && from < state.doc.length && state.doc.lineAt(from + 1).length > 0;
  const tail = isOverText && !insert.endsWith("\n") ? "\n" : "";
  return { changes: [{ from, to: from, insert: lead + insert + tail }], cursor: from + lead.length + insert.length };
}

/** Backspace and Delete reach no further than the cell that they are pressed in. */
function inCursorCell(state: EditorState, change: Change): Change {
  const place = placeAt(state);
  const cell = place && cellAt(state, place);
  const within = (at: number) => (cell ? Math.min(Math.max(at, cell.from), cell.to) : at);
  return { ...change, from: within(change.from), to: within(change.to) };
}

function guardChanges(transaction: Transaction): Transaction | TransactionSpec {
  const { startState: state } = transaction;
  const given: Change[] = [];
  transaction.changes.iterChanges((from, to, _from, _to, text) => given.push({ from, to, insert: text.toString() }));
  const userEvent = transaction.annotation(Transaction.userEvent);
  const isComposing = transaction.isUserEvent("input.type.compose");
  const staysOnLine = ({ from, to, insert }: Change) => !/[|\n]/.test(insert + state.sliceDoc(from, to));
  if (isComposing && given.every(staysOnLine)) return transaction;

  const isErasing = transaction.isUserEvent("delete") && state.selection.main.empty && given.length === 1;
  const mended = given.map((change) => mend(state, isErasing ? inCursorCell(state, change) : change));
  const changes = state.changes(mended.map((each) => each.changes));
  if (JSON.stringify(changes) === JSON.stringify(transaction.changes)) return transaction;
  const selection = mended.length === 1 ? { anchor: mended[0]!.cursor } : undefined;
  const spec = { changes, selection, effects: transaction.effects, userEvent, scrollIntoView: true };
  return changes.empty && selection ? { selection: { anchor: intoCell(state, selection.anchor) } } : spec;
}

/** The nearest place to `at` that is drawn. */
function intoCell(state: EditorState, at: number): number {
  const place = placeAt(state, at);
  const cell = place && cellAt(state, place);
  if (!cell) return at;
  const text = shownText(state, cell);
  return Math.min(Math.max(at, text.from), text.to);
}

const filter = EditorState.transactionFilter.of((transaction) => {
  const { startState, selection, docChanged } = transaction;
  if (!isGridShown(startState)) return transaction;
  if (docChanged) return GUARDED.some((event) => transaction.isUserEvent(event)) ? guardChanges(transaction) : transaction;
  if (!selection?.main.empty || transaction.isUserEvent("input.type.compose")) return transaction;
  const at = intoCell(startState, selection.main.head);
  return at === selection.main.head ? transaction : [transaction, { selection: EditorSelection.cursor(at) }];
});

// Right before a pipe, the cursor would otherwise be drawn in the next cell.
const leanBack = EditorState.transactionFilter.of((transaction) => {
  const main = transaction.selection?.main;
  if (!main?.empty || main.assoc < 0 || transaction.isUserEvent("input.type.compose")) return transaction;
  const isAtPipe = transaction.newDoc.sliceString(main.head, main.head + 1) === "|";
  return isAtPipe ? [transaction, { selection: EditorSelection.create([EditorSelection.cursor(main.head, -1)]), sequential: true }] : transaction;
});

// A composition cannot be moved once it has text, so the blank line under a table is added before that.
const beforeComposing = EditorView.domEventObservers({
  compositionstart(_, view) {
    const { head, empty } = view.state.selection.main;
    if (!empty || head === 0 || view.state.doc.lineAt(head).length > 0 || !placeAt(view.state, head - 1)) return;
    view.dispatch({ changes: { from: head, insert: "\n" }, selection: { anchor: head + 1 }, userEvent: "input" });
  },
});

// Filters run from last to first.
export const tableGuard = [leanBack, filter, beforeComposing];
