// Tints the text by who wrote it.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { readSpans, type Span } from "./spans";

interface Tint extends Span {
  author: "user" | "agent";
  /** These two are for a person in a project. */
  colour: number | null;
  name: string | null;
}

const byUser = ({ colour, name }: Tint) =>
  Decoration.mark({ class: "cm-by-user", attributes: colour === null ? {} : { "data-colour": String(colour), title: name ?? "A deleted account" } });
const byAgent = Decoration.mark({ class: "cm-by-agent" });
const setTints = StateEffect.define<DecorationSet>();

export const authors = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (tints, { changes, effects }) => effects.find((effect) => effect.is(setTints))?.value ?? tints.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function setAuthors(view: EditorView, json: string): void {
  const tints = readSpans<Tint>(json, view.state.doc.length)
    .filter(({ from, to }) => from < to)
    .map((tint) => (tint.author === "agent" ? byAgent : byUser(tint)).range(tint.from, tint.to));
  view.dispatch({ effects: setTints.of(Decoration.set(tints, true)) });
}
