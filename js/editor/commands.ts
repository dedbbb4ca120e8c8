// The toolbar's commands by name, and their shortcuts.
import { isolateHistory } from "@codemirror/commands";
import { openSearchPanel } from "@codemirror/search";
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { type Command, type EditorView, keymap } from "@codemirror/view";
import { bold, code, italic, link } from "./format-inline";
import { bullets, heading, numbers, quote, tasks } from "./format-lines";

function format(change: (state: EditorState) => TransactionSpec): Command {
  return (view) => {
    view.dispatch(change(view.state), {
      userEvent: "input.format",
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
    view.focus();
    return true;
  };
}

const commands = new Map<string, Command>([
  ["bold", format(bold)],
  ["italic", format(italic)],
  ["code", format(code)],
  ["link", format(link)],
  ["heading", format(heading)],
  ["bullets", format(bullets)],
  ["numbers", format(numbers)],
  ["tasks", format(tasks)],
  ["quote", format(quote)],
  ["find", openSearchPanel],
]);

export function runCommand(view: EditorView, name: string): void {
  commands.get(name)?.(view);
}

export const formatKeymap = keymap.of(
  Object.entries({ "Mod-b": bold, "Mod-i": italic, "Mod-e": code, "Mod-k": link }).map(([key, change]) => ({
    key,
    // With nothing selected, Mod-k is the command palette's.
    run: (view) => !(change === link && view.state.selection.main.empty) && format(change)(view),
  })),
);
