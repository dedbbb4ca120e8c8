// Marks the person's text where it stands against another version.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { readSpans } from "./spans";

const setMarks = StateEffect.define<DecorationSet>();
const mark = Decoration.mark({ class: "cm-conflict", inclusiveEnd: true });

export const conflicts = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function setConflicts(view: EditorView, json: string): void {
  const spans = readSpans(json, view.state.doc.length).filter(({ from, to }) => from < to);
  const marks = spans.map(({ from, to }) => mark.range(from, to));
  view.dispatch({ effects: setMarks.of(Decoration.set(marks, true)) });
}
