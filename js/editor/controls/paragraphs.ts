// Enter and Backspace between paragraphs, and Tab in lists, as in a word processor.
import { insertNewlineContinueMarkupCommand } from "@codemirror/lang-markdown";
import { syntaxTree } from "@codemirror/language";
import type { ChangeSpec, EditorState, StateCommand, TransactionSpec } from "@codemirror/state";
import { BLOCK_MARKS, type SyntaxNode } from "../format-command";
import { sourceView } from "../source-view";

const PROSE = /^(?:Paragraph|ATXHeading\d)$/;
const STYLES = /^(?:Emphasis|StrongEmphasis|Strikethrough|InlineCode)$/;

function ancestors(state: EditorState, at: number, side: -1 | 0 | 1): SyntaxNode[] {
  const nodes = [];
  for (let node = syntaxTree(state).resolveInner(at, side); node.parent; node = node.parent) nodes.push(node);
  return nodes;
}

const blockOfLine = (state: EditorState, at: number) => ancestors(state, state.doc.lineAt(at).to, -1).at(-1)?.name ?? "";

/** Where a line may be broken near the cursor, and the marks that end its styles there and take them up again. */
function outOfStyles(state: EditorState): { from: number; to: number; closing: string; opening: string } {
  let { from, to } = state.selection.main;
  let [closing, opening] = ["", ""];
  for (const node of from === to ? ancestors(state, from, 0) : []) {
    const { firstChild: open, lastChild: close } = node;
    if (node.name === "Link") from = to = from <= node.from + 1 ? node.from : node.to;
    if (!STYLES.test(node.name) || !open || !close) continue;
    if (from >= close.from) from = to = node.to;
    else if (from <= open.to) from = to = node.from;
    else [closing, opening] = [closing + state.sliceDoc(open.from, open.to), state.sliceDoc(open.from, open.to) + opening];
  }
  return { from, to, closing, opening };
}

export function newParagraph(state: EditorState): TransactionSpec | null {
  const { main } = state.selection;
  const line = state.doc.lineAt(main.from);
  const block = blockOfLine(state, main.from);
  // A table or a formula that is typed by hand is a paragraph until its next line.
  if (state.field(sourceView, false) || !PROSE.test(block) || /^\s*(?:\||\$\$\s*$)/.test(line.text)) return null;
  if (main.to > line.to && !PROSE.test(blockOfLine(state, main.to))) return null;

  const { closing, opening, ...cut } = outOfStyles(state);
  let { from, to } = cut;
  const [before, after] = [state.sliceDoc(line.from, from), state.sliceDoc(to, state.doc.lineAt(to).to)];
  if (from === to && after.trim() && !before.replace(BLOCK_MARKS, "")) {
    return { changes: { from: line.from, insert: "\n" }, selection: { anchor: from + 1 } };
  }
  if (after.trim()) {
    from -= before.length - before.trimEnd().length;
    to += after.length - after.trimStart().length;
  }
  const insert = `${closing}\n\n${opening}`;
  const next = state.doc.lineAt(to).number + 1;
  const isTight = block !== "Paragraph" && next <= state.doc.lines && state.doc.line(next).text.trim() !== "";
  const gap = isTight ? { from: state.doc.lineAt(to).to, insert: "\n" } : [];
  return { changes: [{ from, to, insert }, gap], selection: { anchor: from + insert.length } };
}

export function joinParagraphs(state: EditorState): TransactionSpec | null {
  const { head, empty } = state.selection.main;
  if (!empty || head < 3 || state.field(sourceView, false) || !/^[^\n]\n\n$/.test(state.sliceDoc(head - 3, head))) return null;
  const above = blockOfLine(state, head - 2);
  const isEmpty = state.doc.lineAt(head).length === 0;
  if (!/^(?:Paragraph|ATXHeading\d|\w+List|Blockquote)$/.test(above) || !(isEmpty || blockOfLine(state, head) === "Paragraph")) return null;
  // Text cannot share a picture's line.
  if (!isEmpty && [head - 2, head].some((at) => state.doc.lineAt(at).text.startsWith("!["))) return null;
  return { changes: { from: head - 2, to: head }, selection: { anchor: head - 2 } };
}

// Enter on an empty item always leaves the list, as it does in a word processor.
const continueMarkup = insertNewlineContinueMarkupCommand({ nonTightLists: false });

/** Puts the cursor outside every style, so that no pair of marks is spread over two items. */
function partStyles(state: EditorState): TransactionSpec {
  const { from, closing, opening } = outOfStyles(state);
  if (!state.selection.main.empty || state.field(sourceView, false)) return {};
  if (!closing) return { selection: { anchor: from } };
  const line = state.doc.lineAt(from);
  const start = line.from + state.sliceDoc(line.from, from).trimEnd().length;
  const end = line.to - state.sliceDoc(from, line.to).trimStart().length;
  return { changes: { from: start, to: end, insert: closing + opening }, selection: { anchor: start + closing.length } };
}

/** Leaving a list also leaves a blank line, without which the next words would belong to its last item. */
export const continueList: StateCommand = ({ state, dispatch }) => {
  const parted = state.update(partStyles(state));
  return continueMarkup({
    state: parted.state,
    dispatch({ newDoc, changes, newSelection: selection }) {
      const line = newDoc.lineAt(selection.main.head);
      const hasLeft = line.length === 0 && line.number > 1 && newDoc.line(line.number - 1).text.trim() !== "";
      const gap = { changes: { from: line.from, insert: "\n" }, selection: { anchor: line.from + 1 }, sequential: true };
      const step = { changes: parted.changes.compose(changes), selection, userEvent: "input", scrollIntoView: true };
      dispatch(hasLeft && !state.field(sourceView, false) ? state.update(step, gap) : state.update(step));
    },
  });
};

const columnOf = (state: EditorState, at: number) => at - state.doc.lineAt(at).from;
const markOf = (item: SyntaxNode) => item.getChild("ListMark")!;

/** The selected items of the innermost list at the selection's start. */
function selectedItems(state: EditorState): SyntaxNode[] {
  const { from, to } = state.selection.main;
  const nodes = ancestors(state, state.doc.lineAt(from).to, -1);
  const first = nodes.some((node) => node.name === "FencedCode") ? null : nodes.find((node) => node.name === "ListItem");
  const items = first ? [first] : [];
  for (let next = first?.nextSibling; next && next.from < to; next = next.nextSibling) if (next.name === "ListItem") items.push(next);
  return items;
}

/** Moves the items' marks to `column`, and numbers them from `number`. */
function shift(state: EditorState, items: SyntaxNode[], column: number, number: number): TransactionSpec {
  const specs: ChangeSpec[] = [];
  items.forEach((item, nth) => {
    const mark = markOf(item);
    const old = columnOf(state, mark.from);
    for (let at = state.doc.lineAt(mark.from).from; at <= item.to; at = state.doc.lineAt(at).to + 1) {
      const margin = /^[\s>]*/.exec(state.doc.lineAt(at).text)![0].slice(0, old);
      if (margin.length < old || state.doc.lineAt(at).length === 0) continue;
      specs.push(column > old ? { from: at + old, insert: " ".repeat(column - old) } : { from: at + column, to: at + old });
    }
    if (mark.to - mark.from > 1) specs.push({ from: mark.from, to: mark.to - 1, insert: String(number + nth) });
  });
  const changes = state.changes(specs);
  return { changes, selection: state.selection.map(changes, 1) };
}

const numberAfter = (state: EditorState, item?: SyntaxNode | null) => (item ? parseInt(state.sliceDoc(markOf(item).from, markOf(item).to)) || 0 : 0) + 1;

export function nestItems(state: EditorState): TransactionSpec | null {
  const items = selectedItems(state);
  let above = items[0]?.prevSibling;
  while (above && above.name !== "ListItem") above = above.prevSibling;
  if (!above) return null;
  const sublist = above.lastChild?.name.endsWith("List") ? above.lastChild : null;
  const last = sublist?.getChildren("ListItem").at(-1);
  const { to } = markOf(above);
  const content = columnOf(state, to) + Math.max(1, state.sliceDoc(to, to + 4).search(/[^ ]/));
  return shift(state, items, last ? columnOf(state, markOf(last).from) : content, numberAfter(state, last));
}

export function liftItems(state: EditorState): TransactionSpec | null {
  const items = selectedItems(state);
  const parent = items[0]?.parent?.parent;
  return parent?.name === "ListItem" ? shift(state, items, columnOf(state, markOf(parent).from), numberAfter(state, parent)) : null;
}
