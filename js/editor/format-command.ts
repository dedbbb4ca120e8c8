// What the formatting commands share.
import { isolateHistory } from "@codemirror/commands";
import { ensureSyntaxTree, syntaxTree } from "@codemirror/language";
import type { EditorState, Line, TransactionSpec } from "@codemirror/state";
import type { Command } from "@codemirror/view";
import type { Span } from "./spans";
import { rowAt, rowOfLine, RULE, tableAt } from "./tables/table";

export type SyntaxNode = ReturnType<typeof syntaxTree>["topNode"];

export const BLOCK_MARKS = /^\s*(?:>\s*)*(?:#{1,6}\s+|(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?|\[\^[^\]\s]+\]:\s*)?/;
const UNFORMATTED = /^(?:FencedCode|CodeBlock|HTMLBlock|CommentBlock|HorizontalRule|LinkReference|BlockMath|OpenMath)$/;

export function format(change: (state: EditorState) => TransactionSpec): Command {
  return (view) => {
    view.dispatch(change(view.state), { userEvent: "input.format", annotations: isolateHistory.of("full"), scrollIntoView: true });
    view.focus();
    return true;
  };
}

function treeUpTo(state: EditorState, at: number) {
  return ensureSyntaxTree(state, at, 200) ?? syntaxTree(state);
}

/** Whether marks on this line would be shown as they are, or would break its block. */
export function takesNoMarks(state: EditorState, line: Line): boolean {
  for (let node = treeUpTo(state, line.to).resolveInner(line.to, -1); node.parent; node = node.parent) {
    if (UNFORMATTED.test(node.name) && !line.text.startsWith("[^")) return true;
  }
  return false;
}

function textOf(state: EditorState, line: Line): Span[] {
  if (takesNoMarks(state, line)) return [];
  const table = tableAt(state, line.from);
  if (!table) return [{ from: line.from + BLOCK_MARKS.exec(line.text)![0].length, to: line.to }];
  const row = rowOfLine(table, line);
  return row === RULE ? [] : rowAt(state, table, row).cells;
}

/** The word at the cursor, or the selected text of each line and cell: marks cannot span blocks or hug spaces. */
export function targets(state: EditorState, most = Infinity): Span[] {
  const { doc, selection: { main } } = state;
  if (main.empty) return takesNoMarks(state, doc.lineAt(main.head)) ? [] : [state.wordAt(main.head) ?? main];
  const spans: Span[] = [];
  for (let number = doc.lineAt(main.from).number; number <= doc.lineAt(main.to).number && spans.length < most; number++) {
    for (const { from, to } of textOf(state, doc.line(number))) {
      const words = wordsBetween(state, Math.max(main.from, from), Math.min(main.to, to));
      if (words) spans.push(withWholeLinks(state, words));
    }
  }
  return spans;
}

/** Without the spaces at its ends. Null if there is nothing else. */
export function wordsBetween(state: EditorState, from: number, to: number): Span | null {
  const text = state.sliceDoc(from, Math.max(from, to));
  return text.trim() ? { from: from + text.search(/\S/), to: from + text.trimEnd().length } : null;
}

/** A mark that opens outside a link cannot close inside it. */
function withWholeLinks(state: EditorState, span: Span): Span {
  const crossed = touching(state, "Link", span).filter((link) => link.from < span.to && span.from < link.to && (span.from < link.from || link.to < span.to));
  return { from: Math.min(span.from, crossed[0]?.from ?? span.from), to: Math.max(span.to, crossed.at(-1)?.to ?? span.to) };
}

/** The nodes of one kind that overlap or touch a span. */
export function touching(state: EditorState, name: string, { from, to }: Span): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  treeUpTo(state, to).iterate({ from, to, enter: (node) => void (node.name === name && found.push(node.node)) });
  return found;
}

export function enclosing(state: EditorState, name: string, { from, to }: Span): SyntaxNode | null {
  const outside = (node: Span) => state.sliceDoc(from, Math.max(from, node.from)) + state.sliceDoc(Math.min(to, node.to), to);
  // The other style's marks may be selected too, as in `***both***`.
  return touching(state, name, { from, to }).filter((node) => /^[*_~]*$/.test(outside(node))).at(-1) ?? null;
}
