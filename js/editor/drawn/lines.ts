// Lays out the lines in view: headings, lists, quotes, notes, code, and the space between paragraphs.
import type { Line } from "@codemirror/state";
import { Decoration, type WidgetType } from "@codemirror/view";
import type { Span } from "../spans";
import { cursorOf } from "./cursor";
import { figureAt } from "./figures";
import { labelKey, landmarks } from "./landmarks";
import { Glyph, TaskBox } from "./markers";
import type { Sketch } from "./sketch";
import type { SyntaxNode } from "./syntax";

/** In em, as `style/prose.css` has them. */
const [LIST_INDENT, QUOTE_INDENT, BAR_WIDTH] = [1.6, 1.075, 0.2];

/** Of the body text, also on a line of smaller type. */
const length = (em: number) => `calc(${em} * var(--text-lg))`;

interface Row {
  line: Line;
  classes: string[];
  attributes: Record<string, string>;
  indent: number;
  /** The indents at which the bars of quotes stand. */
  bars: number[];
  /** Where the marks of its lists and quotes end. */
  marginEnd: number;
  marker?: WidgetType;
  /** For code, the column from which white space is its own. */
  codeColumn?: number;
  /** A table lays out its own lines. */
  isInGrid?: boolean;
}

export class Lines {
  readonly #sketch: Sketch;
  readonly #rows: Row[];
  /** The latest number in each numbered list, by where that starts. */
  readonly #counts = new Map<number, number>();

  constructor(sketch: Sketch, lines: Line[]) {
    this.#sketch = sketch;
    this.#rows = lines.map((line) => ({ line, classes: [], attributes: {}, indent: 0, bars: [], marginEnd: line.from }));
  }

  enter(node: SyntaxNode): void {
    const level = /Heading(\d)$/.exec(node.name)?.[1];
    if (level) return this.#heading(node, level);
    switch (node.name) {
      case "Blockquote":
        for (const row of this.#of(node, "cm-quote-line")) {
          row.bars.push(row.indent);
          row.indent += QUOTE_INDENT;
        }
        return;
      case "ListItem":
      case "Footnote":
        for (const row of this.#of(node, node.name === "Footnote" ? "cm-note-line" : "cm-list-line")) row.indent += LIST_INDENT;
        return;
      case "QuoteMark":
        return this.#margin(node);
      case "ListMark":
        return this.#margin(node, this.#listMarker(node), node.parent!.prevSibling || node.parent!.parent!.parent!.name === "ListItem" ? "cm-next-item" : "");
      case "TaskMarker":
        return this.#margin(node, new TaskBox(this.#sketch.text(node) !== "[ ]"));
      case "FootnoteMark":
        return this.#note(node);
      case "HorizontalRule":
        if (this.#sketch.hide([node], this.#sketch.hasCaret(node))) this.#of(node, "cm-rule");
        return;
      case "FencedCode":
      case "CodeBlock":
      case "BlockMath":
      case "OpenMath":
        return this.#code(node);
      case "Table":
        for (const row of this.#of(node, this.#sketch.isSource ? "cm-raw-line" : "")) row.isInGrid = true;
        return;
      case "HTMLBlock":
      case "CommentBlock":
      case "LinkReference":
        return void this.#of(node, "cm-raw-line");
    }
  }

  finish(): void {
    for (const row of this.#rows) {
      if (!this.#sketch.isSource) this.#layOut(row);
      else if (row.marginEnd > row.line.from) this.#sketch.hide([{ from: row.line.from, to: row.marginEnd }], true);
      if (row.classes.length) this.#sketch.ranges.push(Decoration.line({ class: row.classes.join(" "), attributes: row.attributes }).range(row.line.from));
    }
  }

  /** The rows that a span is on, which are given a class. */
  #of({ from, to }: Span, className = ""): Row[] {
    const rows = this.#rows.filter(({ line }) => line.to >= from && line.from <= to);
    for (const { classes } of rows) if (className && !classes.includes(className)) classes.push(className);
    return rows;
  }

  #margin(mark: Span, marker?: WidgetType, className = ""): void {
    for (const row of this.#of(mark, className)) {
      row.marginEnd = Math.max(row.marginEnd, mark.to);
      row.marker = marker ?? row.marker;
    }
  }

  /** Items count up from the first, whatever their own numbers are. */
  #listMarker(mark: SyntaxNode): WidgetType {
    const list = mark.parent!.parent!;
    if (list.name === "BulletList") return new Glyph(`cm-marker cm-bullet${list.parent!.name === "ListItem" ? " cm-inner" : ""}`);
    let last = this.#counts.get(list.from);
    if (last === undefined) {
      const items = list.getChildren("ListItem");
      last = parseInt(this.#sketch.text(items[0]!.getChild("ListMark"))) + items.findIndex(({ to }) => to >= mark.to) - 1;
    }
    this.#counts.set(list.from, last + 1);
    return new Glyph("cm-marker cm-number", `${last + 1}.`);
  }

  #note(mark: SyntaxNode): void {
    const number = this.#sketch.state.field(landmarks).noteNumbers.get(labelKey(this.#sketch.text(mark)));
    const isFirst = mark.parent!.prevSibling?.name !== "Footnote";
    this.#margin(mark, new Glyph("cm-marker cm-number", number ? `${number}.` : "–"), isFirst ? "cm-first-note" : "");
  }

  #heading(node: SyntaxNode, level: string): void {
    const sketch = this.#sketch;
    const [first, last] = node.getChildren("HeaderMark") as [SyntaxNode, SyntaxNode?];
    const line = sketch.state.doc.lineAt(first.from);
    if (node.name.startsWith("Setext")) {
      this.#of({ from: node.from, to: line.from - 1 }, `cm-heading cm-h${level}`);
      if (sketch.hide([first], sketch.hasCaret(line))) this.#of(first, "cm-underline");
      return;
    }
    this.#of(node, `cm-heading cm-h${level}${line.number === 1 ? " cm-first-line" : ""}`);
    const to = Math.min(first.to + 1, line.to);
    sketch.hide([{ from: first.from, to }], sketch.hasCaret(first));
    if (last) sketch.hide([last], sketch.hasCaret(line));
  }

  #code(node: SyntaxNode): void {
    const sketch = this.#sketch;
    const column = node.from - sketch.state.doc.lineAt(node.from).from;
    for (const row of this.#of(node, "cm-code-line")) {
      row.attributes.spellcheck = "false";
      row.codeColumn = column;
    }
    this.#of({ from: node.from, to: node.from }, "cm-code-first");
    this.#of({ from: node.to, to: node.to }, "cm-code-last");
    for (const mark of node.getChildren("CodeMark")) {
      const line = sketch.state.doc.lineAt(mark.from);
      const isHidden = sketch.hide([mark], sketch.hasCaret(line));
      this.#of(mark, mark.to < line.to && mark.from === node.from ? "cm-code-head" : isHidden ? "cm-fence" : "");
    }
  }

  #layOut(row: Row): void {
    const sketch = this.#sketch;
    const { line, classes, indent, bars, codeColumn } = row;
    if (row.isInGrid) return;
    const marks = row.marginEnd - line.from;
    const spaces = line.text.slice(marks).search(/[^ \t]|$/);
    const end = line.from + (codeColumn === undefined ? marks + spaces : Math.max(marks, Math.min(marks + spaces, codeColumn)));
    if (end > line.from && (indent || codeColumn)) {
      // A dash with no space after it may yet become something else.
      const isAtCursor = sketch.hasCaret({ from: line.from, to: spaces ? end - 1 : end });
      const isHidden = sketch.hide([{ from: line.from, to: end }], isAtCursor, row.marker);
      if (row.marker) classes.push(isHidden ? "cm-hanging" : "cm-open-margin");
    }
    if (indent) {
      const images = bars.map((at) => `linear-gradient(var(--to-end), transparent ${length(at)}, var(--border-strong) 0 ${length(at + BAR_WIDTH)}, transparent 0)`);
      row.attributes.style = `--indent: ${length(indent)}; --bars: ${images.join() || "none"}`;
    }
    if (end === line.to && !row.marker && codeColumn === undefined && this.#isGap(line)) classes.push(line.length ? "cm-margin-gap" : "cm-gap");

    const figure = figureAt(sketch.state, line.from);
    if (!figure) return;
    const cursor = cursorOf(sketch.state);
    classes.push("cm-caption");
    if (!figure.text) classes.push("cm-no-caption");
    if (cursor && cursor.from <= figure.from && cursor.to >= figure.to) classes.push("cm-selected-figure");
    if (sketch.hasCaret(figure)) classes.push("cm-in-caption");
  }

  /** An empty line next to text is the space between paragraphs, unless the user has just made it to type on. */
  #isGap(line: Line): boolean {
    const { doc } = this.#sketch.state;
    if (line.number === 1 || line.number === doc.lines) return false;
    const [above, below] = [-1, 1].map((step) => /[^\s>]/.test(doc.line(line.number + step).text));
    return this.#sketch.hasCaret(line) ? above! && below! && !line.length : above! || below!;
  }
}
