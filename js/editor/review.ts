// Marks the agent's changes in the text, each with its Keep and Undo buttons.
import { syntaxTree } from "@codemirror/language";
import { type ChangeDesc, type EditorState, type Extension, Facet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { linkAround } from "./link-around";
import { readSpans, type Span } from "./spans";
import { isGridShown, rowAt, rowOfLine, RULE, tableAt } from "./tables/table";

/** Text that the agent put in place of `before`. The pieces of one change share an id. */
interface Piece extends Span {
  id: number;
  before: string;
  /** Set where it is whole blocks. */
  blocks?: { moved?: boolean };
}

type Removal = "words" | "blocks" | "moved";

type OnReview = (id: number, keep: boolean) => void;

const NONE: Span[] = [];
const LONGEST_REMOVAL = 240;
const MOVED_OPENING = /^.{0,60}(?=\s|$)|^.{0,60}/u;

const reviewers = Facet.define<OnReview>();
const setPieces = StateEffect.define<Piece[]>();
const added = Decoration.mark({ class: "cm-agent-added" });

const pieces = StateField.define<Piece[]>({
  create: () => [],
  update(current, { changes, effects }) {
    const given = effects.find((effect) => effect.is(setPieces));
    if (given) return given.value;
    return changes.empty ? current : current.map((piece) => mapPiece(piece, changes));
  },
});

const marks = StateField.define<DecorationSet>({
  create: decorate,
  update(current, { startState, state }) {
    const isSame = state.field(pieces) === startState.field(pieces) && syntaxTree(state) === syntaxTree(startState);
    return isSame && isGridShown(state) === isGridShown(startState) ? current : decorate(state);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function review(onReview?: OnReview): Extension {
  return [pieces, marks, onReview ? reviewers.of(onReview) : []];
}

export function changedSpans(state: EditorState): readonly Span[] {
  return state.field(pieces, false) ?? NONE;
}

export function setChanges(view: EditorView, json: string): void {
  view.dispatch({ effects: setPieces.of(readSpans<Piece>(json, view.state.doc.length)) });
}

// Whatever is typed at an edge, or over one, is the user's and stays outside the mark.
function mapPiece(piece: Piece, changes: ChangeDesc): Piece {
  let from = changes.mapPos(piece.from, 1);
  let to = changes.mapPos(piece.to, -1);
  changes.iterChangedRanges((fromA, toA, fromB, toB) => {
    if (fromA <= piece.from && piece.from < toA) from = toB;
    if (fromA < piece.to && piece.to <= toA) to = fromB;
  });
  return { ...piece, from: Math.min(from, to), to };
}

/** The line at `at`, if it is drawn as part of a grid. */
function gridRowAt(state: EditorState, at: number) {
  const table = isGridShown(state) && tableAt(state, at);
  if (!table) return null;
  const index = rowOfLine(table, state.doc.lineAt(at));
  return { ...rowAt(state, table, index), isRule: index === RULE };
}

/** A grid hides its rule and the bars between its cells, and would hide the buttons of a change that ends there. */
function endInGrid(state: EditorState, { from, to }: Piece): number {
  const row = gridRowAt(state, to);
  if (!row || to === row.line.from || to === row.line.to) return to;
  if (row.isRule) return row.line.to;
  const changed = row.cells.filter(({ text }) => text.from < to || (text.from === to && from === to)).at(-1);
  return changed ? Math.min(to, changed.text.to) : (row.cells[0]?.text.from ?? to);
}

/** The last change within a link's target has its buttons after the link, and one of a heading's level after the heading. */
function placeOfButtons(state: EditorState, to: number, next?: Piece): number {
  const line = state.doc.lineAt(to);
  if (/^#{1,6} ?$/.test(line.text.slice(0, Math.min(to - line.from, 8))) && !(next && next.from <= line.to)) return line.to;
  const link = linkAround(state, to);
  const closing = link?.getChildren("LinkMark")[1];
  return link && closing && closing.from < to && !(next && next.from < link.to) ? link.to : to;
}

/** Blocks that stood under a table have left their place at its end, which is in its last cell. */
function isUnderGrid(state: EditorState, { from, to, before, blocks }: Piece): boolean {
  return blocks !== undefined && from === to && isGridShown(state) && tableAt(state, from)?.to === from && !before.trimStart().startsWith("|");
}

function decorate(state: EditorState): DecorationSet {
  const all = state.field(pieces);
  const last = new Map(all.map((piece) => [piece.id, piece]));
  const ranges = all.flatMap((piece, nth) => {
    const { id, from, to, blocks } = piece;
    const [before, end] = [removedText(state, piece), endInGrid(state, piece)];
    const removal = !blocks || from < to ? "words" : blocks.moved ? "moved" : "blocks";
    if (isUnderGrid(state, piece)) {
      const widget = new OwnLine(new Removed(before, removal), last.get(id) === piece ? new Buttons(id) : undefined);
      return Decoration.widget({ widget, block: true, side: 1 }).range(from);
    }
    // The sides keep a piece's parts in order and together, with the cursor outside them.
    const [removedSide, buttonsSide] = from < to ? [1, -3] : [-2, -1];
    return [
      before ? Decoration.widget({ widget: new Removed(before, removal), side: removedSide }).range(from) : [],
      from < to ? added.range(from, from < end && end < to ? end : to) : [],
      last.get(id) === piece ? Decoration.widget({ widget: new Buttons(id), side: buttonsSide }).range(placeOfButtons(state, end, all[nth + 1])) : [],
    ].flat();
  });
  return Decoration.set(ranges, true);
}

function removedText(state: EditorState, { from, before, blocks }: Piece): string {
  const text = String(before ?? "");
  if (blocks) return readable(text);
  const row = gridRowAt(state, from);
  if (!row) return text;
  // A change of alignment has nothing but its colons to show.
  return row.isRule && /^[\s|-]*$/.test(text) ? "" : text.replace(/\\?\|/g, (bar) => (bar === "|" ? "·" : "|"));
}

/** Whole blocks without the marks of headings and the bars of table rows. Code stays as it is. */
function readable(blocks: string): string {
  if (/```|~~~/.test(blocks)) return blocks;
  const cells = (row: string) => row.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
  return blocks
    .replace(/^#{1,6} +(?=\S)/gm, "")
    .replace(/^\|(?: *:?-+:? *\|)+\n/gm, "")
    .replace(/^\|(.*)\| *$/gm, (_, row: string) => cells(row).join(" · "));
}

class Removed extends WidgetType {
  constructor(
    readonly text: string,
    readonly removal: Removal,
  ) {
    super();
  }

  override eq(other: Removed): boolean {
    return other.text === this.text && other.removal === this.removal;
  }

  toDOM(): HTMLElement {
    if (this.removal === "moved") {
      const textContent = `Moved from here: ${MOVED_OPENING.exec(this.text.trim())?.[0] ?? ""} …`;
      return Object.assign(document.createElement("span"), { className: "cm-agent-moved", textContent });
    }
    const element = document.createElement("del");
    element.className = this.removal === "blocks" ? "cm-agent-removed cm-own-line" : "cm-agent-removed";
    element.textContent = shorten(this.text).replace(/\n+/g, " ↵ ");
    return element;
  }

  // A click on it places the cursor, as on any other text.
  override ignoreEvent(): boolean {
    return false;
  }
}

function shorten(text: string): string {
  if (text.length <= LONGEST_REMOVAL) return text;
  const kept = LONGEST_REMOVAL / 3;
  return `${text.slice(0, kept)} … ${text.slice(-kept)}`.replace(/\p{Surrogate}/gu, "");
}

class Buttons extends WidgetType {
  constructor(readonly id: number) {
    super();
  }

  override eq(other: Buttons): boolean {
    return other.id === this.id;
  }

  toDOM(view: EditorView): HTMLElement {
    return buttonPair(view, ["Keep", "Undo"], "change", (keep) => {
      for (const onReview of view.state.facet(reviewers)) onReview(this.id, keep);
    });
  }
}

class OwnLine extends WidgetType {
  constructor(
    readonly removed: Removed,
    readonly buttons?: Buttons,
  ) {
    super();
  }

  override eq(other: OwnLine): boolean {
    return other.removed.eq(this.removed) && other.buttons?.id === this.buttons?.id;
  }

  toDOM(view: EditorView): HTMLElement {
    const line = Object.assign(document.createElement("div"), { className: "cm-under-grid" });
    line.append(this.removed.toDOM(), this.buttons?.toDOM(view) ?? "");
    return line;
  }
}

/** A yes and a no in the text, such as "Keep this change". */
export function buttonPair(view: EditorView, labels: [string, string], noun: string, onPress: (isFirst: boolean) => void): HTMLElement {
  const pair = Object.assign(document.createElement("span"), { className: "cm-review edits" });
  for (const label of labels) {
    const button = pair.appendChild(Object.assign(document.createElement("button"), { type: "button", textContent: label }));
    button.setAttribute("aria-label", `${label} this ${noun}`);
    button.addEventListener("click", () => {
      // The button is about to go, and would take a keyboard user's focus with it.
      if (document.activeElement === button) view.focus();
      onPress(label === labels[0]);
    });
  }
  // Focus and selection stay in the text.
  pair.addEventListener("mousedown", (event) => event.preventDefault());
  return pair;
}
