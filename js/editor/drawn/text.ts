// Draws the text that is in view, anew with each change and each move of the cursor.
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension, Line, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Span } from "../spans";
import { drawsOther } from "./blocks";
import { INLINE_RULES } from "./inline";
import { Lines } from "./lines";
import { Sketch } from "./sketch";

function linesOf({ doc }: EditorState, spans: readonly Span[]): Line[] {
  const lines = new Map<number, Line>();
  for (const { from, to } of spans) {
    for (let at = from; at <= to; ) {
      const line = doc.lineAt(at);
      lines.set(line.number, line);
      at = line.to + 1;
    }
  }
  return [...lines.values()];
}

export function decorateText(state: EditorState, viewport: Span, visible: readonly Span[]): DecorationSet {
  const sketch = new Sketch(state, viewport);
  const lines = new Lines(sketch, linesOf(state, visible));
  syntaxTree(state).iterate({
    from: viewport.from,
    to: viewport.to,
    enter({ name, node }) {
      const rule = INLINE_RULES[name];
      if (rule) rule(sketch, node);
      else lines.enter(node);
    },
  });
  lines.finish();
  return Decoration.set(sketch.ranges, true);
}

/** An input method breaks if the text around its own is drawn again, so that line stays as it was. */
function sparingLine(fresh: DecorationSet, old: DecorationSet, line: Line): DecorationSet {
  const isOnLine = (from: number, to: number) => from >= line.from && to <= line.to;
  const add: Range<Decoration>[] = [];
  old.between(line.from, line.to, (from, to, value) => void (isOnLine(from, to) && add.push(value.range(from, to))));
  return fresh.update({ filter: (from, to) => !isOnLine(from, to), add, sort: true });
}

class DrawnText {
  decorations: DecorationSet;
  #isSparing = false;

  constructor(view: EditorView) {
    this.decorations = decorateText(view.state, view.viewport, view.visibleRanges);
  }

  update({ view, state, startState, changes, viewportChanged }: ViewUpdate): void {
    const hasComposed = this.#isSparing && !view.compositionStarted;
    if (!hasComposed && !viewportChanged && !drawsOther(startState, state)) return;
    const fresh = decorateText(state, view.viewport, view.visibleRanges);
    this.#isSparing = view.compositionStarted;
    this.decorations = this.#isSparing ? sparingLine(fresh, this.decorations.map(changes), state.doc.lineAt(state.selection.main.head)) : fresh;
  }
}

/** Later than the browser's last word on the composed text. */
const AFTER_COMPOSING = 60;

const plugin = ViewPlugin.fromClass(DrawnText, { decorations: ({ decorations }) => decorations });

export const drawnText = (view: EditorView): DecorationSet => view.plugin(plugin)?.decorations ?? Decoration.none;

export const text: Extension = [
  plugin,
  EditorView.domEventObservers({ compositionend: (_, view) => void setTimeout(() => view.dispatch({}), AFTER_COMPOSING) }),
  EditorView.editorAttributes.of((view) => (view.compositionStarted ? { class: "cm-composing" } : null)),
];
