// The selection at which marks show. There is none without focus, and it waits while the mouse is down, so that no text moves under it.
import { type EditorState, type Extension, type SelectionRange, StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

interface Cursor {
  hasFocus: boolean;
  isPressed: boolean;
  range?: SelectionRange;
}

const setCursor = StateEffect.define<Partial<Cursor>>();

const cursor = StateField.define<Cursor>({
  create: () => ({ hasFocus: false, isPressed: false }),
  update(old, { effects, changes, newSelection }) {
    const now = { ...old, ...effects.find((effect) => effect.is(setCursor))?.value };
    if (now.isPressed) return { ...now, range: changes.empty ? old.range : old.range?.map(changes) };
    return { ...now, range: now.hasFocus ? newSelection.main : undefined };
  },
});

export const cursorOf = (state: EditorState): SelectionRange | undefined => state.field(cursor).range;

function holdWhilePressed(event: MouseEvent, view: EditorView): void {
  if (event.button !== 0) return;
  const pressed = new AbortController();
  const release = () => {
    pressed.abort();
    view.dispatch({ effects: setCursor.of({ isPressed: false }) });
  };
  for (const type of ["mouseup", "dragend", "contextmenu", "keydown"]) addEventListener(type, release, { signal: pressed.signal });
  view.dispatch({ effects: setCursor.of({ isPressed: true }) });
}

function noteFocus(view: EditorView): void {
  if (view.hasFocus !== view.state.field(cursor).hasFocus) view.dispatch({ effects: setCursor.of({ hasFocus: view.hasFocus }) });
}

export const followCursor: Extension = [
  cursor,
  // The editor reports focus a little late, and a key could land beside hidden text before then.
  EditorView.domEventObservers({ mousedown: holdWhilePressed, focus: (_, view) => queueMicrotask(() => noteFocus(view)) }),
  EditorView.updateListener.of(({ view }) => noteFocus(view)),
];
