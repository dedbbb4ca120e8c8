// Adds a footnote, and leads from its text back to its place.
import type { EditorState, Line, TransactionSpec } from "@codemirror/state";
import { type Command, Decoration, EditorView, WidgetType } from "@codemirror/view";
import { CornerDownLeft } from "lucide";
import { isVerbatim } from "../embeds";
import { sourceView } from "../source-view";
import { icon } from "../../preview/dom";
import { button } from "./elements";

const DEFINITION = /^(\[\^[^\]\s]+\]):/;

/** This number and all after it are free as labels. */
export function nextNoteNumber(text: string): number {
  return [...text.matchAll(/\[\^(\d{1,9})\]/g)].reduce((most, [, number]) => Math.max(most, Number(number)), 0) + 1;
}

export function addFootnote(state: EditorState): TransactionSpec {
  const text = state.doc.toString();
  const mark = `[^${nextNoteNumber(text)}]`;
  const { to } = state.selection.main;
  // The space that was typed to open the menu does not belong before the mark.
  const from = /[^\s|] $/.test(text.slice(Math.max(0, to - 2), to)) ? to - 1 : to;
  const blank = to === text.length ? 0 : /\n{0,2}$/.exec(text.slice(Math.max(to, text.length - 2)))![0].length;
  const changes = state.changes([{ from, to, insert: mark }, { from: text.length, insert: `${"\n".repeat(2 - blank)}${mark}: ` }]);
  return { changes, selection: { anchor: changes.newLength } };
}

function noteAtCursor(state: EditorState): { line: Line; mark: string } | null {
  const line = state.doc.lineAt(state.selection.main.head);
  const mark = DEFINITION.exec(line.text)?.[1];
  return mark && !state.field(sourceView, false) && !isVerbatim(state, line.to) ? { line, mark } : null;
}

export const backToText: Command = (view) => {
  const note = noteAtCursor(view.state);
  if (!note) return false;
  const text = view.state.doc.toString();
  const first = text.indexOf(note.mark);
  const at = first === note.line.from ? text.indexOf(note.mark, note.line.to) : first;
  if (at < 0) return false;
  view.dispatch({ selection: { anchor: at + note.mark.length }, userEvent: "select", scrollIntoView: true });
  view.focus();
  return true;
};

class BackButton extends WidgetType {
  toDOM(view: EditorView): HTMLElement {
    const holder = document.createElement("div");
    holder.append(button({ class: "footnote-back" }, () => backToText(view), icon(CornerDownLeft), "Back to the text"));
    return holder;
  }
}

const back = Decoration.widget({ widget: new BackButton(), side: 1, block: true });

export const footnoteBack = EditorView.decorations.compute(["selection", "doc", sourceView], (state) => {
  const note = noteAtCursor(state);
  return note ? Decoration.set(back.range(note.line.to)) : Decoration.none;
});
