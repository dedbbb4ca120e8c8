// The writer's controls: the menu of blocks, the bar by a selection, pictures and the keys.
import { deleteMarkupBackward } from "@codemirror/lang-markdown";
import { type EditorState, type Extension, Prec, type TransactionSpec } from "@codemirror/state";
import { type Command, keymap } from "@codemirror/view";
import { namedCommands } from "../commands";
import { format } from "../format-command";
import { bold, code, italic, strike } from "../format-inline";
import { bullets, heading, headingOf, numbers, plainText, quote, tasks } from "../format-lines";
import { addressAt } from "../format-link";
import { addFootnote, backToText, footnoteBack } from "./footnotes";
import { askForLink, focusFormatBar, formatBar } from "./format-bar";
import { openInsertMenu, slashOpensMenu } from "./insert-menu";
import { keepLineEnds } from "./line-ends";
import { menu } from "./menu";
import { continueList, joinParagraphs, liftItems, nestItems, newParagraph } from "./paragraphs";
import { pictures } from "./pictures";

/** Where the edit does not apply, the key goes on to its next meaning. */
function attempt(edit: (state: EditorState) => TransactionSpec | null, userEvent = "input"): Command {
  return (view) => {
    const spec = view.composing ? null : edit(view.state);
    if (spec) view.dispatch(spec, { userEvent, scrollIntoView: true });
    return spec !== null;
  };
}

const SHORTCUTS = {
  "Mod-b": bold,
  "Mod-i": italic,
  "Mod-e": code,
  "Mod-Shift-x": strike,
  "Mod-Shift-s": strike,
  "Mod-Alt-0": plainText,
  "Mod-Alt-1": headingOf(1),
  "Mod-Alt-2": headingOf(2),
  "Mod-Alt-3": headingOf(3),
  "Mod-Shift-7": numbers,
  "Mod-Shift-8": bullets,
  "Mod-Shift-9": tasks,
  "Mod-Shift-.": quote,
  "Mod-Alt-f": addFootnote,
};

const keys = keymap.of([
  ...Object.entries(SHORTCUTS).map(([key, change]) => ({ key, run: format(change) })),
  // With nothing to link, Mod-k is the command palette's.
  { key: "Mod-k", run: (view) => (!view.state.selection.main.empty || addressAt(view.state) !== null) && askForLink(view) },
  { key: "Enter", run: backToText },
  { key: "Enter", run: continueList },
  { key: "Enter", run: attempt(newParagraph) },
  { key: "Backspace", run: attempt(joinParagraphs, "delete.backward") },
  { key: "Backspace", run: deleteMarkupBackward },
  { key: "Tab", run: attempt(nestItems), shift: attempt(liftItems) },
]);

const formats = Object.entries({ bold, italic, strike, code, heading, bullets, numbers, tasks, quote });

export const controls: Extension = [
  keepLineEnds,
  menu,
  slashOpensMenu,
  formatBar,
  pictures,
  footnoteBack,
  Prec.highest(keymap.of([{ key: "Alt-F10", run: focusFormatBar }])),
  Prec.high(keys),
  namedCommands.of({ ...Object.fromEntries(formats.map(([name, change]) => [name, format(change)])), link: askForLink, insert: openInsertMenu }),
];
