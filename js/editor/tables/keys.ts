// The keys that move through a table.
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { type Command, Direction, type EditorView, type KeyBinding } from "@codemirror/view";
import { addRow, enter, moveColumn, moveRow, type TableEdit } from "./edits";
import { offsetInCell } from "./pointer";
import { cellAt, type Place, placeAt, rowAt, shownText, widthOf } from "./table";

/** Runs an edit on the cursor's cell. In a table the key is spent even if the edit cannot be made. */
export function inTable(edit: (state: EditorState, place: Place, view: EditorView) => TransactionSpec | null): Command {
  return (view) => {
    const place = view.composing ? null : placeAt(view.state);
    const spec = place && edit(view.state, place, view);
    if (spec) view.dispatch(spec);
    return place !== null;
  };
}

function neighbour(state: EditorState, { table, row, column }: Place, step: -1 | 1): Place | null {
  const width = widthOf(state, table);
  const nth = row * width + Math.min(column, width - 1) + step;
  return nth < 0 || nth >= table.height * width ? null : { table, row: Math.floor(nth / width), column: nth % width };
}

const goTo = (anchor: number) => ({ selection: { anchor }, userEvent: "select", scrollIntoView: true });

const leaveAbove: TableEdit = ({ doc }, { table }) => {
  if (table.firstLine > 1) return goTo(doc.line(table.firstLine - 1).to);
  return { ...goTo(0), changes: { from: 0, insert: "\n\n" }, userEvent: "input.table" };
};

const leaveBelow: TableEdit = (state, { table: { to } }) => {
  const rest = state.sliceDoc(to, to + 2);
  if (rest === "" || rest === "\n") return { ...goTo(to + 2), changes: { from: to, insert: "\n\n".slice(rest.length) }, userEvent: "input.table" };
  return goTo(to + (rest === "\n\n" ? 2 : 1));
};

/** Starts a paragraph under the table, in place of its text from `from` on. */
function paragraphBelow(state: EditorState, to: number, from = to): TransactionSpec {
  const hasRoom = /^\n\n(?:\n|$)/.test(state.sliceDoc(to, to + 3));
  return { ...goTo(from + 2), changes: { from, to, insert: hasRoom ? "" : "\n\n" }, userEvent: "input.table" };
}

export const nextCell: TableEdit = (state, place) => {
  const next = neighbour(state, place, 1);
  return next ? enter(state, next, true) : addRow(1)(state, { ...place, column: 0 });
};

const previousCell: TableEdit = (state, place) => {
  const previous = neighbour(state, place, -1);
  return previous ? enter(state, previous, true) : leaveAbove(state, place);
};

/** As in a list, Enter in an empty last row removes it and leaves. */
export const nextRow: TableEdit = (state, place) => {
  const { table, row } = place;
  if (row < table.height - 1) return enter(state, { ...place, row: row + 1 });
  const { cells, line } = rowAt(state, table, row);
  if (row > 0 && cells.every((cell) => !cell.raw.trim())) return paragraphBelow(state, table.to, line.from - 1);
  return addRow(1)(state, { ...place, column: 0 });
};

function sideways(isRight: boolean): Command {
  return (view) => {
    const { state } = view;
    const { head, empty } = state.selection.main;
    const place = empty ? placeAt(state) : null;
    const cell = place && cellAt(state, place);
    if (!cell) return false;
    const isForward = isRight === (view.textDirectionAt(head) === Direction.LTR);
    if (isForward ? head < shownText(state, cell).to : head > cell.text.from) return false;
    const { table, row, column } = place;
    const step = isForward ? 1 : -1;
    const nextRowCells = row + step >= 0 && row + step < table.height ? rowAt(state, table, row + step).cells : [];
    const next = rowAt(state, table, row).cells[column + step] ?? nextRowCells.at(isForward ? 0 : -1);
    return inTable(next ? () => goTo(isForward ? next.text.from : next.text.to) : isForward ? leaveBelow : leaveAbove)(view);
  };
}

const vertically = (step: -1 | 1) =>
  inTable((state, place, view) => {
    const { head } = state.selection.main;
    const text = cellAt(state, place)!.text;
    const caret = view.coordsAtPos(head, head === text.from ? 1 : -1);
    const edge = view.coordsAtPos(step > 0 ? text.to : text.from, step > 0 ? -1 : 1);
    if (caret && edge && text.from < text.to && (edge.top - caret.top) * step > 8) {
      const at = offsetInCell(view, caret.left, (caret.top + caret.bottom) / 2 + step * view.defaultLineHeight * 0.85);
      return goTo(at !== null && at !== head ? at : step > 0 ? text.to : text.from);
    }
    const row = place.row + step;
    if (row < 0 || row >= place.table.height) return (step > 0 ? leaveBelow : leaveAbove)(state, place);
    const { cells } = rowAt(state, place.table, row);
    return enter(state, { ...place, row, column: Math.min(place.column, cells.length - 1) });
  });

function toEdge(key: string, edge: "from" | "to"): KeyBinding {
  const move = (extend: boolean) =>
    inTable((state, place) => {
      const head = cellAt(state, place)!.text[edge];
      return { ...goTo(head), selection: { anchor: extend ? state.selection.main.anchor : head, head } };
    });
  return { key, run: move(false), shift: move(true) };
}

export const tableKeys: KeyBinding[] = [
  { key: "Tab", run: inTable(nextCell), shift: inTable(previousCell) },
  { key: "Enter", run: inTable(nextRow), shift: inTable((state) => ({ ...state.replaceSelection("<br>"), userEvent: "input.type" })) },
  { key: "Mod-Enter", run: inTable((state, { table }) => paragraphBelow(state, table.to)) },
  { key: "ArrowLeft", run: sideways(false) },
  { key: "ArrowRight", run: sideways(true) },
  { key: "ArrowUp", run: vertically(-1) },
  { key: "ArrowDown", run: vertically(1) },
  toEdge("Home", "from"),
  toEdge("End", "to"),
  { key: "Alt-ArrowUp", run: inTable(moveRow(-1)), shift: inTable(moveRow(-1)) },
  { key: "Alt-ArrowDown", run: inTable(moveRow(1)), shift: inTable(moveRow(1)) },
  { win: "Shift-Alt-ArrowLeft", linux: "Shift-Alt-ArrowLeft", mac: "Ctrl-Shift-ArrowLeft", run: inTable(moveColumn(-1)) },
  { win: "Shift-Alt-ArrowRight", linux: "Shift-Alt-ArrowRight", mac: "Ctrl-Shift-ArrowRight", run: inTable(moveColumn(1)) },
];
