// Pastes rich text as markdown.
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { htmlToMarkdown } from "./html-to-markdown";

const BLOCK_START = /^(?:#{1,6} |[-*+] |\d+\. |> |\||```)/;

// Mod-Shift-v and the editor's own copies carry no HTML, so they fall through to the plain paste.
export const pasteAsMarkdown = EditorView.domEventHandlers({
  paste({ clipboardData }, view) {
    const html = clipboardData?.getData("text/html");
    if (!html || clipboardData?.types.includes("vscode-editor-data") || inCode(view.state)) return false;
    const markdown = htmlToMarkdown(html);
    if (!markdown) return false;
    view.dispatch(view.state.replaceSelection(setApart(view.state, markdown)), {
      userEvent: "input.paste",
      scrollIntoView: true,
    });
    return true;
  },
});

function inCode(state: EditorState): boolean {
  const { from } = state.selection.main;
  for (const side of [-1, 1] as const) {
    for (let node = syntaxTree(state).resolveInner(from, side); node.parent; node = node.parent) {
      if (node.name === "FencedCode" || node.name === "CodeBlock") return true;
      if (node.name === "InlineCode" && node.from < from && from < node.to) return true;
    }
  }
  return false;
}

/** A heading, list or table only counts as one on lines of its own. */
function setApart({ doc, selection: { main } }: EditorState, markdown: string): string {
  const textBefore = doc.sliceString(doc.lineAt(main.from).from, main.from).trim();
  const textAfter = doc.sliceString(main.to, doc.lineAt(main.to).to).trim();
  const lastLine = markdown.slice(markdown.lastIndexOf("\n") + 1).trimStart();
  const lead = textBefore && BLOCK_START.test(markdown) ? "\n\n" : "";
  const tail = textAfter && BLOCK_START.test(lastLine) ? "\n\n" : "";
  return lead + markdown + tail;
}
