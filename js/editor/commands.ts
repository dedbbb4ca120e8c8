// The commands that the page runs by name.
import { openSearchPanel } from "@codemirror/search";
import { Facet } from "@codemirror/state";
import type { Command, EditorView } from "@codemirror/view";

/** Those that only one kind of editor has. The markdown editor's are in `controls/index.ts`. */
export const namedCommands = Facet.define<Record<string, Command>>();

export function runCommand(view: EditorView, name: string): void {
  const command = name === "find" ? openSearchPanel : view.state.facet(namedCommands).find((commands) => name in commands)?.[name];
  command?.(view);
}
