// Inserts a block, such as a chart or a picture, or a few words, where that breaks nothing else.
import { isolateHistory } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { figureAt } from "./drawn/figures";
import { linkAround } from "./link-around";

const VERBATIM = ["FencedCode", "CodeBlock", "HTMLBlock", "CommentBlock", "InlineCode", "InlineMath", "BlockMath", "OpenMath"];

export function isVerbatim(state: EditorState, at: number): boolean {
  for (let node = syntaxTree(state).resolveInner(at, -1); node.parent; node = node.parent) {
    if (VERBATIM.includes(node.name)) return true;
  }
  return false;
}

/** The end of the outermost block at the cursor, so that no list, table or fence is split. */
function blockEnd(state: EditorState): number {
  const line = state.doc.lineAt(state.selection.main.head);
  const block = syntaxTree(state).topNode.childBefore(line.to);
  return state.doc.lineAt(Math.max(line.to, block?.to ?? 0)).to;
}

export function insertBlock(view: EditorView, text: string): void {
  const { doc } = view.state;
  const from = blockEnd(view.state);
  const { number } = doc.lineAt(from);
  const hasText = (nth: number) => nth >= 1 && nth <= doc.lines && doc.line(nth).text.trim() !== "";
  const lead = hasText(number) ? "\n\n" : hasText(number - 1) ? "\n" : "";
  const tail = number === doc.lines ? "\n\n" : hasText(number + 1) ? "\n" : "";
  const insert = lead + text + tail;
  view.dispatch({
    changes: { from, insert },
    // On the empty line under it, where typing cannot break it.
    selection: { anchor: from + insert.length + (tail ? 0 : 1) },
    annotations: isolateHistory.of("full"),
    userEvent: "input",
    scrollIntoView: true,
  });
  view.focus();
}

export function insertWords(view: EditorView, text: string): void {
  const { state } = view;
  const wanted = state.selection.main.to || state.doc.length;
  const from = linkAround(state, wanted)?.to ?? wanted;
  if (isVerbatim(state, from) || figureAt(state, from)) {
    view.dispatch({ selection: { anchor: from } });
    return insertBlock(view, text);
  }
  const insert = (/[^\s(]/.test(state.sliceDoc(Math.max(0, from - 1), from)) ? " " : "") + text;
  view.dispatch({ changes: { from, insert }, selection: { anchor: from + insert.length }, annotations: isolateHistory.of("full"), userEvent: "input", scrollIntoView: true });
  view.focus();
}
