// Tables as grids. Their lines stay the editor's own text, so all that works in a paragraph works in a cell.
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { grid } from "./grid";
import { tableGuard } from "./guard";
import { openTableMenu, tableHandles } from "./handles";
import { tableKeys } from "./keys";
import { tablePointer } from "./pointer";
import { columnHistory } from "./undoing";

export const tables: Extension = [
  Prec.high([grid, keymap.of([...tableKeys, { key: "Alt-F10", run: openTableMenu }])]),
  tableGuard,
  columnHistory,
  tablePointer,
  tableHandles,
];
