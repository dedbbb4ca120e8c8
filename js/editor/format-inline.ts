// Commands that toggle bold, italic, code and links.
import { ensureSyntaxTree, syntaxTree } from "@codemirror/language";
import { EditorSelection, type EditorState, type TransactionSpec } from "@codemirror/state";
import type { Span } from "./spans";

type SyntaxNode = ReturnType<typeof syntaxTree>["topNode"];

const BLOCK_MARKS = /^\s*(?:>\s*)*(?:#{1,6}\s+|(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?)?/;

export const bold = (state: EditorState) => toggle(state, "StrongEmphasis", "**");
export const italic = (state: EditorState) => toggle(state, "Emphasis", "*");

export function code(state: EditorState): TransactionSpec {
  const { from, to } = state.selection.main;
  const fenced = enclosing(state, "FencedCode", { from, to });
  if (fenced) return unfence(state, fenced);

  const [first, last] = [state.doc.lineAt(from), state.doc.lineAt(Math.max(from, to - 1))];
  if (first.number === last.number) return toggle(state, "InlineCode", "`");
  const fence = backticksFor(state.sliceDoc(first.from, last.to), 3);
  return {
    changes: [
      { from: first.from, insert: `${fence}\n` },
      { from: last.to, insert: `\n${fence}` },
    ],
    selection: EditorSelection.range(first.from + fence.length + 1, last.to + fence.length + 1),
  };
}

export function link(state: EditorState): TransactionSpec {
  const { from, to } = targets(state)[0] ?? state.selection.main;
  const [open, close, ...rest] = enclosing(state, "Link", { from, to })?.getChildren("LinkMark") ?? [];
  const end = rest.at(-1);
  if (open && close && end) return { changes: [remove(open), { from: close.from, to: end.to }] };

  const address = enclosing(state, "URL", { from, to });
  if (address) {
    return {
      changes: [{ from: address.from, insert: "[](" }, { from: address.to, insert: ")" }],
      selection: { anchor: address.from + 1 },
    };
  }
  return {
    changes: [{ from, insert: "[" }, { from: to, insert: "](url)" }],
    selection: from === to ? { anchor: from + 1 } : { anchor: to + 3, head: to + 6 },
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
    return { changes: nodes.flatMap(marksOf) };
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

function wrap(state: EditorState, { from, to }: Span, nodeName: string, mark: string) {
  const inner: Span[] = [];
  syntaxTree(state).iterate({
    from,
    to,
    enter(node) {
      if (node.name === nodeName && node.from >= from && node.to <= to) inner.push(...marksOf(node.node));
    },
  });
  const insert = mark === "`" && inner.length === 0 ? backticksFor(state.sliceDoc(from, to), 1) : mark;
  return [{ from, insert }, inner, { from: to, insert }];
}

/** The word at the cursor, or each selected line's text: marks cannot span blocks or hug spaces. */
function targets(state: EditorState): Span[] {
  const { main } = state.selection;
  if (main.empty) return [state.wordAt(main.head) ?? main];
  const spans: Span[] = [];
  for (let number = state.doc.lineAt(main.from).number; number <= state.doc.lineAt(main.to).number; number++) {
    const line = state.doc.line(number);
    const start = Math.max(main.from, line.from + (BLOCK_MARKS.exec(line.text)?.[0].length ?? 0));
    const text = state.sliceDoc(start, Math.max(start, Math.min(main.to, line.to)));
    if (text.trim()) spans.push({ from: start + text.search(/\S/), to: start + text.trimEnd().length });
  }
  return spans;
}

function enclosing(state: EditorState, name: string, { from, to }: Span): SyntaxNode | null {
  const tree = ensureSyntaxTree(state, to, 200) ?? syntaxTree(state);
  let found: SyntaxNode | null = null;
  tree.iterate({
    from,
    to,
    enter(node) {
      if (node.name !== name) return;
      const outside = state.sliceDoc(from, Math.max(from, node.from)) + state.sliceDoc(Math.min(to, node.to), to);
      // The other style's marks may be selected too, as in `***both***`.
      if (/^[*_]*$/.test(outside)) found = node.node;
    },
  });
  return found;
}

function unfence(state: EditorState, block: SyntaxNode): TransactionSpec {
  const first = state.doc.lineAt(block.from);
  const opening = { from: block.from, to: Math.min(first.to + 1, block.to) };
  if (block.getChildren("CodeMark").length < 2) return { changes: opening };
  return { changes: [opening, { from: Math.max(opening.to, state.doc.lineAt(block.to).from - 1), to: block.to }] };
}

function marksOf({ firstChild, lastChild }: SyntaxNode): Span[] {
  return firstChild && lastChild ? [remove(firstChild), remove(lastChild)] : [];
}

function remove({ from, to }: Span): Span {
  return { from, to };
}

function backticksFor(text: string, least: number): string {
  let run = "`".repeat(least);
  while (text.includes(run)) run += "`";
  return run;
}
