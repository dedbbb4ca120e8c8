// Tints the text by who wrote it.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { readSpans, type Span } from "./spans";

const byUser = Decoration.mark({ class: "cm-by-user" });
const byAgent = Decoration.mark({ class: "cm-by-agent" });
const setTints = StateEffect.define<DecorationSet>();

export const authors = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (tints, { changes, effects }) => effects.find((effect) => effect.is(setTints))?.value ?? tints.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function setAuthors(view: EditorView, json: string): void {
  const tints = readSpans<Span & { author: "user" | "agent" }>(json, view.state.doc.length)
    .filter(({ from, to }) => from < to)
    .map(({ from, to, author }) => (author === "agent" ? byAgent : byUser).range(from, to));
  view.dispatch({ effects: setTints.of(Decoration.set(tints, true)) });
}
