// The buttons on the cursor's row and column, and their menus.
import { type Command, Direction, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import {
  AlignCenter, AlignLeft, AlignRight, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Ellipsis, EllipsisVertical, type IconNode, Plus, Trash2,
} from "lucide";
import { iconButton } from "../controls/elements";
import { openMenu } from "../controls/menu";
import { addColumn, addRow, align, moveColumn, moveRow, removeColumn, removeRow, removeTable, type TableEdit } from "./edits";
import { inTable } from "./keys";
import { placeAt } from "./table";

type Action = [name: string, icon: IconNode, edit: TableEdit];

const ROW: Action[] = [
  ["Add row above", Plus, addRow(0)],
  ["Add row below", Plus, addRow(1)],
  ["Move row up", ArrowUp, moveRow(-1)],
  ["Move row down", ArrowDown, moveRow(1)],
  ["Delete row", Trash2, removeRow],
];

function columnActions(view: EditorView): Action[] {
  const isMirrored = view.textDirectionAt(view.state.selection.main.head) === Direction.RTL;
  return [
    ["Add column left", Plus, addColumn(isMirrored ? 1 : 0)],
    ["Add column right", Plus, addColumn(isMirrored ? 0 : 1)],
    ["Move column left", ArrowLeft, moveColumn(isMirrored ? 1 : -1)],
    ["Move column right", ArrowRight, moveColumn(isMirrored ? -1 : 1)],
    ["Align left", AlignLeft, align("left")],
    ["Align centre", AlignCenter, align("center")],
    ["Align right", AlignRight, align("right")],
    ["Delete column", Trash2, removeColumn],
  ];
}

function offer(view: EditorView, label: string, actions: Action[], opener?: HTMLElement): boolean {
  const place = placeAt(view.state);
  if (!place) return false;
  const possible = [...actions, ["Delete table", Trash2, removeTable] as Action].filter(([, , edit]) => edit(view.state, place));
  openMenu(view, { label, opener, items: possible.map(([name, icon, edit]) => ({ name, icon, run: inTable(edit) })) });
  return true;
}

export const openTableMenu: Command = (view) => offer(view, "Table", [...ROW, ...columnActions(view)]);

function cursorCell(view: EditorView): Element | null {
  const place = placeAt(view.state);
  if (!place) return null;
  const { node } = view.domAtPos(view.state.selection.main.head);
  const line = (node instanceof Element ? node : node.parentElement)?.closest(".cm-grid-row");
  return line?.querySelector(`[data-column="${place.column}"]`) ?? null;
}

/** CodeMirror scrolls only the page, and a wide table has a scroller of its own. */
function bringIntoFrame(cell: Element): void {
  const frame = cell.closest(".cm-grid");
  if (!frame) return;
  const [inner, outer] = [cell.getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollLeft += Math.min(inner.left - outer.left, Math.max(0, inner.right - outer.right));
}

export const tableHandles = ViewPlugin.define((view) => {
  const row = iconButton("Row options", EllipsisVertical, () => offer(view, "Row", ROW, row));
  const column = iconButton("Column options", Ellipsis, () => offer(view, "Column", columnActions(view), column));
  const ring = document.createElement("div");
  const layer = document.createElement("div");
  layer.className = "grid-handles";
  layer.hidden = true;
  row.ariaHasPopup = column.ariaHasPopup = "listbox";
  layer.append(ring, row, column);
  view.dom.append(layer);
  let hasMoved = false;

  function read() {
    const cell = view.hasFocus || layer.contains(document.activeElement) ? cursorCell(view) : null;
    if (cell && hasMoved) bringIntoFrame(cell);
    hasMoved = false;
    const frame = cell?.closest(".cm-grid")?.getBoundingClientRect();
    return cell && frame && { cell: cell.getBoundingClientRect(), frame, page: view.scrollDOM.getBoundingClientRect(), top: view.scrollDOM.offsetTop };
  }

  function write(found: ReturnType<typeof read>): void {
    layer.hidden = !found;
    if (!found) return;
    const { cell, frame, page, top } = found;
    const [left, right] = [Math.max(cell.left, frame.left), Math.min(cell.right, frame.right)];
    const at = (x: number, y: number) => `left:${x - page.left}px;top:${y - page.top}px;`;
    layer.style.top = `${top}px`;
    ring.hidden = column.hidden = right - left < 24;
    ring.style.cssText = `${at(left, cell.top)}width:${right - left}px;height:${cell.height}px`;
    row.style.cssText = at(frame.left, cell.top + cell.height / 2);
    column.style.cssText = at((left + right) / 2, Math.max(frame.top, Math.min(page.top + 12, cell.top)));
  }

  const measure = () => view.requestMeasure({ key: layer, read, write });
  const onScroll = () => layer.hidden || measure();
  view.scrollDOM.addEventListener("scroll", onScroll, true);
  return {
    update({ selectionSet, docChanged, focusChanged, geometryChanged, state, startState }: ViewUpdate) {
      hasMoved ||= selectionSet;
      if (selectionSet || docChanged || focusChanged || geometryChanged || state !== startState) measure();
    },
    destroy: () => layer.remove(),
  };
});
