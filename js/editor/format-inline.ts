// Commands that toggle bold, italic, strikethrough and code.
import { EditorSelection, type EditorState, type TransactionSpec } from "@codemirror/state";
import { enclosing, type SyntaxNode, targets, touching } from "./format-command";
import type { Span } from "./spans";
import { tableAt } from "./tables/table";

export const bold = (state: EditorState) => toggle(state, "StrongEmphasis", "**");
export const italic = (state: EditorState) => toggle(state, "Emphasis", "*");
export const strike = (state: EditorState) => toggle(state, "Strikethrough", "~~");

/** Going by the selection's first lines, as this is asked whenever it moves. */
export function hasStyle(state: EditorState, nodeName: string): boolean {
  const spans = targets(state, 20);
  return spans.length > 0 && spans.every((span) => enclosing(state, nodeName, span));
}

export function code(state: EditorState): TransactionSpec {
  const { from, to } = state.selection.main;
  const fenced = enclosing(state, "FencedCode", { from, to });
  if (fenced) return unfence(state, fenced);

  const [first, last] = [state.doc.lineAt(from), state.doc.lineAt(Math.max(from, to - 1))];
  if (first.number === last.number || tableAt(state, from) || tableAt(state, to)) return toggle(state, "InlineCode", "`");
  const fence = backticksFor(state.sliceDoc(first.from, last.to), 3);
  return {
    changes: [
      { from: first.from, insert: `${fence}\n` },
      { from: last.to, insert: `\n${fence}` },
    ],
    selection: EditorSelection.range(first.from + fence.length + 1, last.to + fence.length + 1),
  };
}

function toggle(state: EditorState, nodeName: string, mark: string): TransactionSpec {
  const { main } = state.selection;
  const spans = targets(state);
  const nodes = spans.map((span) => enclosing(state, nodeName, span));

  if (nodes.every((node) => node !== null)) {
    const closing = nodes[0]?.lastChild;
    // Shortcut, some words, shortcut: the second ends the style, as in a word processor.
    if (main.empty && closing?.from === main.head) return { selection: { anchor: closing.to } };
    return { changes: nodes.map((node, index) => unwrap(state, node, spans[index]!)) };
  }
  if (main.empty && spans[0]?.from === spans[0]?.to) {
    const pair = { from: main.head - mark.length, to: main.head + mark.length };
    if (pair.from >= 0 && state.sliceDoc(pair.from, pair.to) === mark + mark) return { changes: pair };
    return { changes: { from: main.head, insert: mark + mark }, selection: { anchor: main.head + mark.length } };
  }

  const changes = state.changes(spans.filter((_, index) => !nodes[index]).map((span) => wrap(state, span, nodeName, mark)));
  if (!main.empty) return { changes };
  return { changes, selection: { anchor: changes.mapPos(main.head, main.head === spans[0]?.from ? 1 : -1) } };
}

/** Runs of the same style that the span overlaps or touches become part of the new one. */
function wrap(state: EditorState, span: Span, nodeName: string, mark: string) {
  const joined = touching(state, nodeName, span);
  const from = Math.min(span.from, ...joined.map((node) => node.from));
  const to = Math.max(span.to, ...joined.map((node) => node.to));
  const inner = joined.flatMap((node) => marksOf(state, node));
  if (mark !== "`") return [{ from, insert: mark }, inner, { from: to, insert: mark }];

  const text = state.changes(inner).apply(state.doc).sliceString(from, to - inner.reduce((sum, gone) => sum + gone.to - gone.from, 0));
  const padding = /^`|`$/.test(text) ? " " : "";
  return [{ from, insert: backticksFor(text, 1) + padding }, inner, { from: to, insert: padding + backticksFor(text, 1) }];
}

/** The rest of a run keeps its style when only some of its words are selected. */
function unwrap(state: EditorState, node: SyntaxNode, { from, to }: Span) {
  const [open, close] = marksOf(state, node);
  if (!open || !close) return [];
  const mark = state.sliceDoc(open.from, open.to);
  if (state.selection.main.empty || mark.startsWith("`")) return [open, close];
  const [before, after] = [state.sliceDoc(open.to, Math.max(open.to, from)), state.sliceDoc(Math.min(to, close.from), close.from)];
  return [
    /[^\s*_~]/.test(before) ? { from: open.to + before.trimEnd().length, insert: mark } : open,
    /[^\s*_~]/.test(after) ? { from: close.from - after.trimStart().length, insert: mark } : close,
  ];
}

function unfence(state: EditorState, block: SyntaxNode): TransactionSpec {
  const first = state.doc.lineAt(block.from);
  const opening = { from: block.from, to: Math.min(first.to + 1, block.to) };
  if (block.getChildren("CodeMark").length < 2) return { changes: opening };
  return { changes: [opening, { from: Math.max(opening.to, state.doc.lineAt(block.to).from - 1), to: block.to }] };
}

/** With the padding that keeps a backtick in code from its marks. */
function marksOf(state: EditorState, { name, firstChild: open, lastChild: close }: SyntaxNode): Span[] {
  if (!open || !close) return [];
  const padding = name === "InlineCode" && /^ (?:`.*|.*`) $/.test(state.sliceDoc(open.to, close.from)) ? 1 : 0;
  return [{ from: open.from, to: open.to + padding }, { from: close.from - padding, to: close.to }];
}

function backticksFor(text: string, least: number): string {
  let run = "`".repeat(least);
  while (text.includes(run)) run += "`";
  return run;
}
