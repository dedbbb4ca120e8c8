// Draws the lines of the tables in view as rows of cells, with their pipes hidden.
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Range, RangeSet } from "@codemirror/state";
import { BlockWrapper, Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { button } from "../controls/elements";
import { type Alignment, alignmentOf } from "./edits";
import { isGridShown, type Row, rowAt, rowOfLine, RULE, shownText, type Table, tableOf } from "./table";

/** Only these rows set the columns' widths, so that scrolling does not change them. */
const MEASURED_ROWS = 30;
/** In em. */
const NARROWEST_PAGE = 21;

interface Column {
  alignment: Alignment;
  /** In em. */
  least: number;
  share: number;
}

interface Grids {
  cells: DecorationSet;
  hidden: DecorationSet;
  frames: RangeSet<BlockWrapper>;
}

class MissingCell extends WidgetType {
  constructor(readonly column: number) {
    super();
  }

  override eq(other: MissingCell): boolean {
    return other.column === this.column;
  }

  toDOM(): HTMLElement {
    const cell = document.createElement("span");
    cell.className = "cm-grid-cell";
    cell.dataset.column = String(this.column);
    return cell;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

class LineBreak extends WidgetType {
  toDOM(): HTMLElement {
    const element = document.createElement("span");
    element.textContent = "\n";
    return element;
  }
}

/** A tab stop, by which a keyboard reaches a table that scrolls. It shows only when it has the focus. */
class WayIn extends WidgetType {
  toDOM(view: EditorView): HTMLElement {
    const wayIn = button({ class: "link" }, enter, "Go to this table");
    function enter(): void {
      view.focus();
      view.dispatch({ selection: { anchor: view.posAtDOM(wayIn) } });
    }
    return wayIn;
  }
}

const wayIn = Decoration.replace({ widget: new WayIn() });
const hide = Decoration.replace({});
const lineBreak = Decoration.replace({ widget: new LineBreak() });
const ruleLine = Decoration.line({ class: "cm-grid-rule" });
const frame = BlockWrapper.create({ tagName: "div", attributes: { class: "cm-grid" } });

function columnsOf(state: EditorState, table: Table): Column[] {
  const rows = Array.from({ length: Math.min(table.height, MEASURED_ROWS) }, (_, index) => rowAt(state, table, index));
  return rowAt(state, table, RULE).cells.map((rule, column) => {
    const longest = Math.max(...rows.map((row) => row.cells[column]?.raw.replace(/\]\(.*?\)/g, "").trim().length ?? 0));
    // In steps, so that columns do not move with every key.
    const [least, share] = longest <= 12 ? [7, 2] : longest <= 30 ? [10, 3] : [13, 6];
    return { alignment: alignmentOf(rule.raw), least, share };
  });
}

function drawRow(state: EditorState, row: Row, index: number, columns: Column[], cells: Range<Decoration>[], hidden: Range<Decoration>[]): void {
  const { line } = row;
  const tracks = [...columns.map(({ least, share }) => `minmax(${least}em,${share}fr)`), ...row.cells.slice(columns.length).map(() => "7em")];
  const attributes = { class: index === 0 ? "cm-grid-row cm-grid-head" : "cm-grid-row", style: `grid-template-columns:${tracks.join(" ")}` };
  cells.push(Decoration.line({ attributes }).range(line.from));

  row.cells.forEach((cell, column) => {
    // Each cell takes in the pipe before it, so that a line holds nothing but cells.
    const from = column === 0 ? line.from : cell.from - 1;
    const to = column === row.cells.length - 1 ? line.to : cell.to;
    const attributes = { class: "cm-grid-cell", "data-column": String(column), "data-align": columns[column]?.alignment ?? "left" };
    if (from < to) cells.push(Decoration.mark({ attributes, inclusive: true }).range(from, to));
    const text = shownText(state, cell);
    if (from < text.from) hidden.push(hide.range(from, text.from));
    if (text.to < to) hidden.push(hide.range(text.to, to));
    for (const { 0: found, index } of cell.raw.matchAll(/\\.|<br ?\/?>/gi)) {
      const at = cell.from + index;
      if (found === "\\|") hidden.push(hide.range(at, at + 1));
      if (found.startsWith("<")) hidden.push(lineBreak.range(at, at + found.length));
    }
  });
  for (let column = row.cells.length; column < columns.length; column++) {
    cells.push(Decoration.widget({ widget: new MissingCell(column), side: column }).range(line.to));
  }
}

function draw({ state, viewport }: EditorView): Grids {
  const cells: Range<Decoration>[] = [];
  const hidden: Range<Decoration>[] = [];
  const frames: Range<BlockWrapper>[] = [];
  function drawTable(table: Table): void {
    const columns = columnsOf(state, table);
    const mayScroll = columns.reduce((width, column) => width + column.least, 0) > NARROWEST_PAGE;
    frames.push(frame.range(state.doc.lineAt(table.from).from, table.to));
    for (let at = Math.max(table.from, viewport.from); at <= Math.min(table.to, viewport.to); ) {
      const line = state.doc.lineAt(at);
      const index = rowOfLine(table, line);
      if (index === RULE) {
        cells.push(ruleLine.range(line.from));
        hidden.push((mayScroll ? wayIn : hide).range(line.from, line.to));
      } else drawRow(state, rowAt(state, table, index), index, columns, cells, hidden);
      at = line.to + 1;
    }
  }
  if (isGridShown(state)) {
    syntaxTree(state).iterate({
      ...viewport,
      enter(node) {
        if (node.name === "Table") drawTable(tableOf(state, node));
        return node.type.is("Block") && node.name !== "Table" && node.name !== "Paragraph";
      },
    });
  }
  return { cells: Decoration.set(cells, true), hidden: Decoration.set(hidden, true), frames: BlockWrapper.set(frames, true) };
}

const plugin = ViewPlugin.define((view) => ({
  grids: draw(view),
  update({ docChanged, viewportChanged, selectionSet, state, startState }: ViewUpdate) {
    const isReparsed = syntaxTree(state) !== syntaxTree(startState);
    const isSwitched = isGridShown(state) !== isGridShown(startState);
    if (docChanged || viewportChanged || isReparsed || isSwitched || (selectionSet && this.grids.frames.size > 0)) this.grids = draw(view);
  },
}));

const hiddenIn = (view: EditorView) => view.plugin(plugin)?.grids.hidden ?? Decoration.none;

export const grid = [
  plugin,
  // Outermost, so that no other mark cuts a cell in two.
  EditorView.outerDecorations.of((view) => view.plugin(plugin)?.grids.cells ?? Decoration.none),
  EditorView.decorations.of(hiddenIn),
  EditorView.atomicRanges.of(hiddenIn),
  EditorView.blockWrappers.of((view) => view.plugin(plugin)?.grids.frames ?? BlockWrapper.set([])),
];
