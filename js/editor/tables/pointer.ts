// Finds the text under the pointer in a table. CodeMirror's own search expects no cells that wrap side by side.
import { EditorSelection, type SelectionRange } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { enter } from "./edits";
import { cellAt, type Place, placeAt } from "./table";

function placeOf(view: EditorView, element: EventTarget | null): Place | null {
  const cell = element instanceof Element ? element.closest<HTMLElement>(".cm-grid-cell") : null;
  const place = cell && view.contentDOM.contains(cell) ? placeAt(view.state, view.posAtDOM(cell)) : null;
  return place && { ...place, column: Number(cell?.dataset.column) };
}

function caretAt(x: number, y: number): [Node, number] | null {
  if (typeof document.caretPositionFromPoint === "function") {
    const caret = document.caretPositionFromPoint(x, y);
    return caret && [caret.offsetNode, caret.offset];
  }
  const range = document.caretRangeFromPoint(x, y);
  return range && [range.startContainer, range.startOffset];
}

/** Null where there is no cell. */
export function offsetInCell(view: EditorView, x: number, y: number): number | null {
  const place = placeOf(view, document.elementFromPoint(x, y));
  const text = place && cellAt(view.state, place)?.text;
  if (!text) return null;
  const caret = caretAt(x, y);
  const at = caret && view.contentDOM.contains(caret[0]) ? view.posAtDOM(...caret) : text.to;
  return Math.min(Math.max(at, text.from), text.to);
}

const selectInCells = EditorView.mouseSelectionStyle.of((view, down) => {
  const place = down.button === 0 ? placeOf(view, down.target) : null;
  if (!place) return null;
  if (!cellAt(view.state, place)) view.dispatch(enter(view.state, place));

  function rangeAt({ clientX: x, clientY: y }: MouseEvent): SelectionRange {
    const at = offsetInCell(view, x, y) ?? view.posAtCoords({ x, y }, false);
    const here = down.detail > 2 ? placeAt(view.state, at) : null;
    const span = here ? cellAt(view.state, here)?.text : down.detail === 2 ? view.state.wordAt(at) : null;
    return EditorSelection.range(span?.from ?? at, span?.to ?? at);
  }
  let start = rangeAt(down);
  return {
    update: ({ changes }) => void (start = start.map(changes)),
    get(event, extend) {
      const now = event === down ? start : rangeAt(event);
      if (extend) return EditorSelection.single(view.state.selection.main.anchor, now.head);
      return now.from < start.from ? EditorSelection.single(start.to, now.from) : EditorSelection.single(start.from, now.to);
    },
  };
});

// A tap does not pass through the style above.
const enterMissingCell = EditorView.domEventObservers({
  click({ target }, view) {
    const place = placeOf(view, target);
    if (place && !cellAt(view.state, place)) view.dispatch(enter(view.state, place));
  },
});

export const tablePointer = [selectInCells, enterMissingCell];
