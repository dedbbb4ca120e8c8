// Editor states written as text, in which ‸ is the cursor and «this» is selected.
import { markdownLanguage } from "@codemirror/lang-markdown";
import { EditorState, type Extension } from "@codemirror/state";

/** A command that gives null leaves the text as it is. */
export function after(command, marked: string, extension: Extension = []): string {
  const anchor = marked.search(/[‸«]/);
  const head = marked.includes("»") ? marked.indexOf("»") - 1 : anchor;
  const before = EditorState.create({ doc: marked.replace(/[‸«»]/g, ""), selection: { anchor, head }, extensions: [markdownLanguage, extension] });
  const { state } = before.update(command(before) ?? {});
  const { from, to } = state.selection.main;
  return state.sliceDoc(0, from) + (from === to ? "‸" : `«${state.sliceDoc(from, to)}»`) + state.sliceDoc(to);
}
