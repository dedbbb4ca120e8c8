// Commands that toggle headings, lists and quotes on the selected lines.
import type { EditorState, Line, TransactionSpec } from "@codemirror/state";
import { takesNoMarks, touching } from "./format-command";
import type { Span } from "./spans";
import { tableAt } from "./tables/table";

// Each pattern captures what stays ahead of the mark, and then the mark to replace.
const BLOCK = /^(\s*(?:>\s*)*)(#{1,6}(?: +|$)|(?:[-*+]|\d+[.)]) +(?:\[[ xX]\](?: +|$))?|)/;
const ANY = new RegExp(`^()(${BLOCK.source.slice(1)})`);
const QUOTE = /^( {0,3}(?=>)|)(> ?|)/;

export const bullets = (state: EditorState) => list(state, /^[-*+] +$/, () => "- ");
export const numbers = (state: EditorState) => list(state, /^\d+[.)] +$/, (index) => `${index + 1}. `);
export const tasks = (state: EditorState) => list(state, /\[/, () => "- [ ] ");

export function heading(state: EditorState): TransactionSpec {
  const lines = withText(selectedLines(state));
  const level = /^#*/.exec(markOf(lines[0]!, BLOCK))?.[0].length ?? 0;
  return setMarks(state, lines, BLOCK, () => (level < 3 ? `${"#".repeat(level + 1)} ` : ""));
}

export const headingOf = (level: number) => (state: EditorState) => {
  const mark = `${"#".repeat(level)} `;
  return list(state, new RegExp(`^${mark}`), () => mark);
};

export function plainText(state: EditorState): TransactionSpec {
  return setMarks(state, withText(selectedLines(state)), ANY, () => "");
}

export function quote(state: EditorState): TransactionSpec {
  const lines = selectedLines(state);
  const quoted = withText(lines).every((line) => markOf(line, QUOTE));
  return setMarks(state, lines, QUOTE, () => (quoted ? "" : "> "));
}

function list(state: EditorState, kind: RegExp, mark: (index: number) => string): TransactionSpec {
  const lines = withText(selectedLines(state));
  if (lines.every((line) => kind.test(markOf(line, BLOCK)))) return setMarks(state, lines, BLOCK, () => "");
  // A task that is already ticked stays ticked.
  return setMarks(state, lines, BLOCK, (index, old) => (old.includes("[") && kind.test(old) ? old : mark(index)));
}

function selectedLines({ doc, selection: { main } }: EditorState): Line[] {
  const first = doc.lineAt(main.from).number;
  // A selection that ends at the start of a line does not include that line.
  const last = doc.lineAt(Math.max(main.from, main.to - 1)).number;
  return Array.from({ length: last - first + 1 }, (_, index) => doc.line(first + index));
}

function withText(lines: Line[]): Line[] {
  const filled = lines.filter((line) => line.text.trim());
  return filled.length > 0 ? filled : lines;
}

function markOf(line: Line, pattern: RegExp): string {
  return pattern.exec(line.text)?.[2] ?? "";
}

function setMarks(
  state: EditorState,
  lines: Line[],
  pattern: RegExp,
  mark: (index: number, old: string) => string,
): TransactionSpec {
  // A whole table or code block can be quoted, but none of its lines can be an item or a heading.
  const marked = pattern === QUOTE && lines.length > 1 ? lines : lines.filter((line) => !takesNoMarks(state, line) && !tableAt(state, line.from));
  // How many lines there have been at each depth, since the last one that was less deep.
  const counts: number[] = [];
  const marks = marked.map((line) => {
    const [, lead = "", old = ""] = pattern.exec(line.text) ?? [];
    const [from, index] = [line.from + lead.length, counts[lead.length] ?? 0];
    counts.length = lead.length;
    counts.push(index + 1);
    return { from, to: from + old.length, insert: mark(index, old) };
  });
  const changes = state.changes([pattern === BLOCK ? marks.map((own) => indentsUnder(state, own)) : [], marks]);
  return { changes, selection: state.selection.map(changes, 1) };
}

/** What is in an item must be indented as far as its words, so it follows a mark that grows. */
function indentsUnder(state: EditorState, { from, to, insert }: Span & { insert: string }) {
  const width = (mark: string) => /^(?:[-*+]|\d+[.)]) +/.exec(mark)?.[0].length ?? 0;
  const [line, growth] = [state.doc.lineAt(from), width(insert) - width(state.sliceDoc(from, to))];
  const item = growth > 0 && touching(state, "ListItem", { from, to }).find((node) => node.from >= line.from);
  if (!item) return [];
  const depth = from - line.from;
  const below = Array.from({ length: state.doc.lineAt(item.to).number - line.number }, (_, nth) => state.doc.line(line.number + 1 + nth));
  const indented = below.filter(({ text }) => text.search(/[^\s>]/) > depth);
  return indented.map((own) => ({ from: own.from + depth, insert: " ".repeat(growth) }));
}
