// Adds, moves, fills and removes rows and columns. Cells that stay keep their bytes.
import { isolateHistory } from "@codemirror/commands";
import type { ChangeSpec, EditorState, TransactionSpec } from "@codemirror/state";
import { needsOpeningPipe, type Place, placeAt, type Row, rowAt, RULE, type Table, tableOf, widthOf } from "./table";
import { columnsChanged } from "./undoing";

export type TableEdit = (state: EditorState, place: Place) => TransactionSpec | null;
export type Alignment = "left" | "center" | "right";

const EMPTY = "  ";

/** The one change that turns `old`, which stands at `at`, into `now`. */
export function difference(at: number, old: string, now: string) {
  const [before, after] = [[...old], [...now]];
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const head = before.slice(0, start).join("").length;
  const tail = before.slice(before.length - end).join("").length;
  return { from: at + head, to: at + old.length - tail, insert: now.slice(head, now.length - tail) };
}

const rawCells = (row: Row) => row.cells.map((cell) => cell.raw);
const padded = (cells: string[], width: number) => [...cells, ...Array<string>(Math.max(0, width - cells.length)).fill(EMPTY)];
const everyRow = ({ height }: Table) => [RULE, ...Array(height).keys()];

function rewrite(row: Row, cells: string[]): ChangeSpec {
  const old = row.line.text.slice(row.from - row.line.from);
  const isAlone = cells.length === 1;
  const opening = row.isOpened || isAlone || needsOpeningPipe(cells[0]!) ? "|" : "";
  const closing = row.isClosed ? old.slice(old.lastIndexOf("|")) : isAlone || !cells.at(-1)!.trim() ? "|" : "";
  // A backslash that ended its line must not escape the pipe that now follows it.
  const safe = cells.map((raw) => (/(?<!\\)(?:\\\\)*\\$/.test(raw) ? `${raw} ` : raw));
  return difference(row.from, old, opening + safe.join("|") + closing);
}

function newRow(state: EditorState, table: Table, cells: string[]): string {
  const { line, from } = rowAt(state, table, RULE);
  return `\n${state.sliceDoc(line.from, from)}|${padded(cells, widthOf(state, table)).join("|")}|`;
}

/** The changes, with the cursor at the end of a cell of the table that they leave. */
function ending(state: EditorState, specs: ChangeSpec, { table, row, column }: Place): TransactionSpec {
  const changes = state.changes(specs);
  const after = { doc: changes.apply(state.doc) };
  const { cells } = rowAt(after, tableOf(after, { from: table.from, to: changes.mapPos(table.to, 1) }), row);
  const anchor = (cells[column] ?? cells.at(-1)!).text.to;
  return { changes, selection: { anchor }, userEvent: "input.table", annotations: isolateHistory.of("full"), scrollIntoView: true };
}

function reshaping(state: EditorState, specs: ChangeSpec, place: Place): TransactionSpec {
  const { from, height } = place.table;
  return { ...ending(state, specs, place), effects: columnsChanged.of({ at: from, height }) };
}

/** Goes to a cell, which a short row is first given. */
export function enter(state: EditorState, place: Place, selects = false): TransactionSpec {
  const row = rowAt(state, place.table, place.row);
  const text = row.cells[place.column]?.text;
  if (!text) return ending(state, rewrite(row, padded(rawCells(row), place.column + 1)), place);
  return { selection: { anchor: selects ? text.from : text.to, head: text.to }, userEvent: "select.cell", scrollIntoView: true };
}

export const addRow = (offset: 0 | 1): TableEdit => (state, place) => {
  const { table } = place;
  const row = place.row + offset;
  if (row > 0) return ending(state, { from: rowAt(state, table, row === 1 ? RULE : row - 1).line.to, insert: newRow(state, table, []) }, { ...place, row });
  const header = rowAt(state, table, 0);
  const lowered = { from: rowAt(state, table, RULE).line.to, insert: newRow(state, table, rawCells(header)) };
  return ending(state, [rewrite(header, header.cells.map(() => EMPTY)), lowered], place);
};

export const moveRow = (step: -1 | 1): TableEdit => (state, place) => {
  const { table } = place;
  const row = place.row + step;
  if (row < 0 || row >= table.height) return null;
  const [upper, lower] = [rowAt(state, table, Math.min(row, place.row)), rowAt(state, table, Math.max(row, place.row))];
  if (row === 0 || place.row === 0) {
    const raised = asHeader(state, table, lower);
    return raised && ending(state, [rewrite(upper, raised), rewrite(lower, rawCells(upper))], { ...place, row });
  }
  const changes = [{ from: upper.line.from, to: lower.line.from }, { from: lower.line.to, insert: `\n${upper.line.text}` }];
  return ending(state, changes, { ...place, row });
};

/** A header has exactly as many cells as the rule, so a longer row cannot become one. */
function asHeader(state: EditorState, table: Table, row: Row): string[] | null {
  const width = widthOf(state, table);
  return row.cells.length > width ? null : padded(rawCells(row), width);
}

export const removeRow: TableEdit = (state, place) => {
  const { table, row } = place;
  if (table.height === 1) return removeTable(state, place);
  const gone = rowAt(state, table, Math.max(1, row));
  const removal = { from: gone.line.from - 1, to: gone.line.to };
  if (row > 0) return ending(state, removal, { ...place, row: Math.min(row, table.height - 2) });
  const raised = asHeader(state, table, gone);
  return raised && ending(state, [rewrite(rowAt(state, table, 0), raised), removal], place);
};

export const removeTable: TableEdit = (state, { table: { from, to } }) => ({
  changes: { from, to: state.sliceDoc(to, to + 2) === "\n\n" && state.doc.lineAt(from).from === from ? to + 2 : to },
  selection: { anchor: from },
  userEvent: "input.table",
  annotations: isolateHistory.of("full"),
});

/** `change` is given the cells of each row that has at least `reach` of them. */
function inEveryRow(state: EditorState, table: Table, reach: number, change: (cells: string[], row: number) => string[]): ChangeSpec {
  return everyRow(table).map((index) => {
    const row = rowAt(state, table, index);
    return row.cells.length < reach ? [] : rewrite(row, change(rawCells(row), index));
  });
}

export const addColumn = (offset: 0 | 1): TableEdit => (state, place) => {
  const column = Math.min(place.column + offset, widthOf(state, place.table));
  const add = (cells: string[], row: number) => [...padded(cells, column).slice(0, column), row === RULE ? " --- " : EMPTY, ...cells.slice(column)];
  return reshaping(state, inEveryRow(state, place.table, column, add), { ...place, column });
};

export const moveColumn = (step: -1 | 1): TableEdit => (state, place) => {
  const left = Math.min(place.column, place.column + step);
  if (left < 0 || left + 1 >= widthOf(state, place.table)) return null;
  const changes = inEveryRow(state, place.table, left + 1, (cells) => {
    const swapped = padded(cells, left + 2);
    swapped.splice(left, 2, swapped[left + 1]!, swapped[left]!);
    return swapped;
  });
  return reshaping(state, changes, { ...place, column: place.column + step });
};

export const removeColumn: TableEdit = (state, place) => {
  if (place.column === 0 && widthOf(state, place.table) === 1) return removeTable(state, place);
  const remove = (cells: string[]) => padded(cells.filter((_, column) => column !== place.column), 1);
  return reshaping(state, inEveryRow(state, place.table, place.column + 1, remove), place);
};

export function alignmentOf(rule: string): Alignment {
  if (!rule.trimEnd().endsWith(":")) return "left";
  return rule.trimStart().startsWith(":") ? "center" : "right";
}

export const align = (alignment: Alignment): TableEdit => (state, place) => {
  const cell = rowAt(state, place.table, RULE).cells[place.column];
  if (!cell || alignmentOf(cell.raw) === alignment) return null;
  const rule = cell.raw.replace(/:?(-+):?/, { left: ":$1", center: ":$1:", right: "$1:" }[alignment]);
  return ending(state, difference(cell.from, cell.raw, rule), place);
};

/** Writes `values` over the cells from `place` on, and grows the table where they do not fit. */
export function fill(state: EditorState, place: Place, values: string[][]): TransactionSpec {
  const { table } = place;
  const oldWidth = widthOf(state, table);
  const width = values.reduce((widest, row) => Math.max(widest, place.column + row.length), oldWidth);
  function filled(cells: string[], row: number): string[] {
    if (row === RULE) return [...cells, ...Array<string>(width - oldWidth).fill(" --- ")];
    const given = values[row - place.row] ?? [];
    const all = padded(cells, width);
    all.splice(place.column, given.length, ...given.map((value) => ` ${value} `));
    return all;
  }
  const end = place.row + values.length;
  const touched = everyRow(table).filter((row) => width > oldWidth || (row >= place.row && row < end));
  const changes = touched.map((index) => {
    const row = rowAt(state, table, index);
    return rewrite(row, filled(rawCells(row), index));
  });
  const added = Array.from({ length: Math.max(0, end - table.height) }, (_, nth) => newRow(state, table, filled([], table.height + nth)));
  const last = { table, row: end - 1, column: place.column + values.at(-1)!.length - 1 };
  return ending(state, [changes, { from: table.to, insert: added.join("") }], last);
}

/** The markdown of the selected cells, if they are several and whole, and `fill` would lay them out as they are. */
export function selectedCells(state: EditorState): string[][] | null {
  const { from, to } = state.selection.main;
  const [start, end] = [placeAt(state, from), placeAt(state, to)];
  if (!start || start.table.from !== end?.table.from || (start.row === end.row ? start.column === end.column : start.column > 0)) return null;
  const indexes = Array.from({ length: end.row - start.row + 1 }, (_, nth) => start.row + nth);
  const rows = indexes.map((row) => rowAt(state, start.table, row).cells.slice(start.column, row === end.row ? end.column + 1 : undefined));
  const areWhole = rows.flat().every(({ text }) => from <= text.from && text.to <= to);
  return areWhole ? rows.map((cells) => cells.map(({ text }) => state.sliceDoc(text.from, text.to))) : null;
}
