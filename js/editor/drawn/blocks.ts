// Draws the blocks: a figure above its caption, and a formula or a diagram in the place of its lines.
import { type EditorState, type Extension, Prec, type Range, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { sourceView } from "../source-view";
import type { Span } from "../spans";
import { cursorOf } from "./cursor";
import { Drawing } from "./drawing";
import { drawings } from "./drawings";
import { exposesOther, markedIn, matchesIn } from "./exposed";
import { type Landmark, landmarks } from "./landmarks";

export const unescaped = (text: string): string => text.replace(/\\([!-/:-@[-`{-~])/g, "$1");

/** Whether a display shows its source. Keep and Undo stand at a change's end, so its edges count. */
export function isOpen(state: EditorState, display: Span): boolean {
  const holds = (at: number) => display.from <= at && at <= display.to;
  const cursor = cursorOf(state);
  const ends = [...markedIn(state, display), ...(cursor ? [cursor] : [])];
  return ends.some(({ from, to }) => holds(from) || holds(to)) || matchesIn(state, display).length > 0;
}

function draw(state: EditorState, block: Landmark): Range<Decoration> {
  const { kind, key, text, from, to } = block;
  const source = state.field(drawings);
  if (kind === "figure") {
    const isCrowded = key.startsWith("artifact:") && from >= state.field(landmarks).crowdedFrom;
    const widget = new Drawing({ place: "figure", markdown: `![](${key})`, drawings: source, alt: unescaped(text), isCrowded });
    return Decoration.widget({ widget, block: true, side: -1 }).range(state.doc.lineAt(from).from);
  }
  const place = isOpen(state, block) ? "preview" : "display";
  const widget = new Drawing({ place, markdown: key, drawings: source });
  return place === "preview" ? Decoration.widget({ widget, block: true, side: 1 }).range(to) : Decoration.replace({ widget, block: true }).range(from, to);
}

function decorate(state: EditorState): DecorationSet {
  if (state.field(sourceView)) return Decoration.none;
  return Decoration.set([...state.field(landmarks).blocks.values()].map((block) => draw(state, block)), true);
}

export function drawsOther(before: EditorState, after: EditorState): boolean {
  return [landmarks, drawings, sourceView].some((field: StateField<unknown>) => before.field(field) !== after.field(field)) || exposesOther(before, after);
}

// A field, because a view plugin may not add blocks.
const drawnBlocks = StateField.define<DecorationSet>({
  create: decorate,
  update: (current, { startState, state }) => (drawsOther(startState, state) ? decorate(state) : current),
  provide: (field) => EditorView.decorations.from(field),
});

/** The arrow keys would step over a display. */
function enterDisplay(view: EditorView, isDown: boolean): boolean {
  const { doc, selection } = view.state;
  const line = doc.lineAt(selection.main.head);
  const next = isDown ? line.to + 1 : line.from - 1;
  let isDisplay = false;
  view.state.field(drawnBlocks).between(next, next, (from, to) => void (isDisplay ||= from < to));
  if (!isDisplay || !selection.main.empty) return false;
  const { head } = view.moveVertically(selection.main, isDown);
  if (head !== selection.main.head && doc.lineAt(head).number === line.number) return false;
  view.dispatch({ selection: { anchor: next }, scrollIntoView: true, userEvent: "select" });
  return true;
}

export const blocks: Extension = [
  drawnBlocks,
  Prec.high(
    keymap.of([
      { key: "ArrowDown", run: (view) => enterDisplay(view, true) },
      { key: "ArrowUp", run: (view) => enterDisplay(view, false) },
    ]),
  ),
];
