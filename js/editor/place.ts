// Keeps the reader's place through a change from elsewhere.
import type { ChangeDesc, StateEffect } from "@codemirror/state";
import { type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const isShown = (view: EditorView) => view.scrollDOM.clientHeight > 0;

/** A hidden editor says that it is scrolled to the top, so the last place that was seen is remembered. */
export const lastPlace = ViewPlugin.fromClass(
  class {
    snapshot?: StateEffect<unknown>;

    update({ changes }: ViewUpdate): void {
      this.snapshot = this.snapshot?.map(changes);
    }
  },
  {
    eventObservers: {
      scroll(_, view) {
        if (isShown(view)) this.snapshot = view.scrollSnapshot();
      },
    },
  },
);

/** The effect that leaves the same text in view after the changes. */
export function samePlace(view: EditorView, changes: ChangeDesc): StateEffect<unknown> | undefined {
  return (isShown(view) ? view.scrollSnapshot() : view.plugin(lastPlace)?.snapshot)?.map(changes);
}

export function isCursorInSight(view: EditorView): boolean {
  const cursor = view.hasFocus && view.coordsAtPos(view.state.selection.main.head);
  if (!cursor) return false;
  const { top, bottom } = view.scrollDOM.getBoundingClientRect();
  return cursor.bottom > top && cursor.top < bottom;
}
