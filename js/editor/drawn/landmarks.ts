// What must be known of the whole text: the blocks that are drawn, the footnotes and the links' definitions.
import { forceParsing, syntaxTree, syntaxTreeAvailable } from "@codemirror/language";
import { type EditorState, StateField, type Text } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import type { Span } from "../spans";
import type { SyntaxNode, Tree } from "./syntax";

export interface Landmark extends Span {
  /** A figure is a picture or a chart on a line of its own. A display is a formula or a diagram on lines of its own. */
  kind: "figure" | "display" | "embed" | "reference" | "note" | "definition";
  /** A figure's target, a display's markdown, or a label. */
  key: string;
  /** A figure's caption, or a definition's address. */
  text: string;
}

export interface Landmarks {
  all: Landmark[];
  /** The figures and displays, by where they start. */
  blocks: Map<number, Landmark>;
  /** Where the first chart starts that is one too many. */
  crowdedFrom: number;
  noteNumbers: Map<string, number>;
  notes: Map<string, Landmark>;
  addresses: Map<string, string>;
}

export const MOST_CHARTS = 100;
const CONTAINERS = new Set(["", "Document", "BulletList", "OrderedList", "ListItem", "Blockquote", "Footnote"]);
const PARSING_SLICE = 12;

export const labelKey = (label: string): string => label.replace(/^\[\^?|\]:?$/g, "").trim().replace(/\s+/g, " ").toLowerCase();

export const captionOf = ({ from, text }: Landmark): Span => ({ from: from + 2, to: from + 2 + text.length });

/** A block that an edit leaves alone keeps its node, so each is read once. Offsets count from the node's start. */
const readBefore = new WeakMap<Tree, Landmark[]>();

function collect(tree: Tree, start: number, doc: Text, all: Landmark[]): void {
  if (CONTAINERS.has(tree.type.name)) {
    tree.children.forEach((child, nth) => "children" in child && collect(child, start + tree.positions[nth]!, doc, all));
    return;
  }
  let found = readBefore.get(tree);
  if (!found) readBefore.set(tree, (found = read(tree, start, doc)));
  for (const landmark of found) all.push({ ...landmark, from: landmark.from + start, to: landmark.to + start });
}

function read(block: Tree, start: number, doc: Text): Landmark[] {
  const found: Landmark[] = [];
  const textOf = (span: Span | null | undefined) => (span ? doc.sliceString(start + span.from, start + span.to) : "");
  const add = (kind: Landmark["kind"], { from, to }: Span, key: string, text = "") => found.push({ kind, from, to, key, text });

  function image(node: SyntaxNode): void {
    const target = textOf(node.getChild("URL")).replace(/^<|>$/g, "");
    if (!/^(?:file:\d+|artifact:\d+(?:@\d+)?)$/.test(target)) return;
    const isAlone = doc.lineAt(start + node.from).text.trim() === textOf(node);
    const caption = { from: node.from + 2, to: node.getChildren("LinkMark")[1]!.from };
    add(isAlone && block.type.name === "Paragraph" ? "figure" : "embed", node, target, textOf(caption));
  }

  function display(node: SyntaxNode): void {
    const [first, last] = [doc.lineAt(start + node.from), doc.lineAt(start + node.to)];
    const margin = doc.sliceString(first.from, start + node.from);
    if (/[^\s>]/.test(margin) || doc.sliceString(start + node.to, last.to).trim()) return;
    const margins = new RegExp(`\\n[ \\t${margin.includes(">") ? ">" : ""}]{0,${margin.length}}`, "g");
    add("display", { from: first.from - start, to: last.to - start }, textOf(node).replace(margins, "\n"));
  }

  const cursor = block.cursor();
  do {
    const { name } = cursor;
    if (name === "Image") image(cursor.node);
    else if (name === "BlockMath") display(cursor.node);
    else if (name === "InlineMath" && block.type.name === "Paragraph" && /^(?:\$\$|\\\[)/.test(textOf(cursor))) display(cursor.node);
    else if (name === "FencedCode" && isDiagram(cursor.node, textOf)) display(cursor.node);
    else if (name === "FootnoteReference") add("reference", cursor, labelKey(textOf(cursor)));
    else if (name === "FootnoteMark") add("note", cursor, labelKey(textOf(cursor)));
    else if (name === "LinkReference") add("definition", cursor, labelKey(textOf(cursor.node.getChild("LinkLabel"))), textOf(cursor.node.getChild("URL")));
  } while (cursor.next());
  return found;
}

function isDiagram(fence: SyntaxNode, textOf: (span: Span | null) => string): boolean {
  return textOf(fence.getChild("CodeInfo")).trim() === "mermaid" && fence.getChildren("CodeMark").length === 2;
}

/** `unparsed` is what was known of the text that the parser has not come back to yet. */
function survey(state: EditorState, unparsed: Landmark[]): Landmarks {
  const all: Landmark[] = [];
  collect(syntaxTree(state), 0, state.doc, all);
  for (const landmark of unparsed) all.push(landmark);
  const known: Landmarks = { all, blocks: new Map(), crowdedFrom: Infinity, noteNumbers: new Map(), notes: new Map(), addresses: new Map() };
  let charts = 0;
  for (const landmark of all) {
    const { kind, key, from, text } = landmark;
    if (kind === "figure" || kind === "display") known.blocks.set(from, landmark);
    if ((kind === "figure" || kind === "embed") && key.startsWith("artifact:") && charts++ === MOST_CHARTS) known.crowdedFrom = from;
    if (kind === "note" && !known.notes.has(key)) known.notes.set(key, landmark);
    if (kind === "definition" && !known.addresses.has(key)) known.addresses.set(key, text);
  }
  for (const { kind, key } of all) {
    if (kind === "reference" && known.notes.has(key) && !known.noteNumbers.has(key)) known.noteNumbers.set(key, known.noteNumbers.size + 1);
  }
  return known;
}

export const landmarks = StateField.define<Landmarks>({
  create: (state) => survey(state, []),
  update(known, { state, startState, changes }) {
    const tree = syntaxTree(state);
    if (changes.empty && tree === syntaxTree(startState)) return known;
    const isAhead = ({ from, to }: Landmark) => changes.mapPos(from) > tree.length && !changes.touchesRange(from, to);
    const ahead = tree.length < state.doc.length ? known.all.filter(isAhead) : [];
    return survey(state, ahead.map((landmark) => ({ ...landmark, from: changes.mapPos(landmark.from), to: changes.mapPos(landmark.to) })));
  },
});

/** The parser would stop soon after what is in view, and notes and definitions are mostly at the end. */
export const parseToEnd = ViewPlugin.define((view) => {
  let timer: number | undefined;
  function update(): void {
    if (timer !== undefined || syntaxTreeAvailable(view.state)) return;
    timer = setTimeout(() => {
      timer = undefined;
      forceParsing(view, view.state.doc.length, PARSING_SLICE);
      update();
    }, PARSING_SLICE);
  }
  update();
  return { update, destroy: () => clearTimeout(timer) };
});
