// The menu of blocks, which `/` and the "insert" command open.
import { isolateHistory } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import type { Command, EditorView } from "@codemirror/view";
import { ChartColumn, Image, Minus, Sigma, SquareCode, Superscript, Table } from "lucide";
import { isVerbatim } from "../embeds";
import { BLOCK_MARKS, format } from "../format-command";
import { sourceView } from "../source-view";
import { surroundings } from "../surroundings";
import { placeAt, tableMarkdown } from "../tables/table";
import { addFootnote } from "./footnotes";
import { type LineKind, LINE_KINDS } from "./line-kinds";
import { type Item, type Menu, openMenu, setMenu } from "./menu";
import { ownBlock } from "./own-block";
import { pickPictures } from "./pictures";

const EMPTY_TABLE = tableMarkdown([["", "", ""], [], []]);

/** The cursor goes `offset` into the block, or else onto a line under it. */
const insert = (text: string, offset?: number) => (view: EditorView) => {
  const { changes, start } = ownBlock(view.state, view.state.selection.main.head, text, offset === undefined);
  const anchor = start + (offset ?? text.length + 2);
  view.dispatch({ changes, selection: { anchor }, userEvent: "input.block", annotations: isolateHistory.of("full"), scrollIntoView: true });
};

/** An empty item or heading changes its kind. Anywhere else a new block starts. */
const startLine = ({ mark, set }: LineKind) => (view: EditorView) => {
  const { text } = view.state.doc.lineAt(view.state.selection.main.head);
  if (text.trim() && !text.replace(BLOCK_MARKS, "")) format(set)(view);
  else insert(mark, mark.length)(view);
};

function figures(state: EditorState): Item[] {
  const listed = JSON.parse(state.facet(surroundings).figures?.() ?? "[]") as { name: string; markdown: string }[];
  return listed.map(({ name, markdown }) => ({ name, icon: ChartColumn, words: "chart figure embed", run: insert(markdown) }));
}

function blocks(state: EditorState, from: number, trigger: string): Menu {
  const picture = { name: "Picture", icon: Image, words: "image photo upload", run: pickPictures };
  const footnote = { name: "Footnote", icon: Superscript, words: "note reference", run: format(addFootnote) };
  const items: Item[] = [
    ...LINE_KINDS.map((kind) => ({ ...kind, run: startLine(kind) })),
    { name: "Table", icon: Table, words: "grid", run: insert(EMPTY_TABLE, 2) },
    ...(state.facet(surroundings).upload ? [picture] : []),
    { name: "Code", icon: SquareCode, run: insert("```\n\n```", 4) },
    { name: "Formula", icon: Sigma, words: "math equation latex", run: insert("$$\n\n$$", 3) },
    { name: "Divider", icon: Minus, words: "rule line separator hr", run: insert("---") },
    footnote,
    ...figures(state),
  ];
  // A cell holds no blocks.
  return { label: "Insert", items: trigger && placeAt(state, from) ? [footnote] : items, query: { from, trigger } };
}

export const openInsertMenu: Command = (view) => {
  const { to } = view.state.selection.main;
  view.dispatch({ selection: { anchor: to } });
  openMenu(view, blocks(view.state, to, ""));
  return true;
};

export const slashOpensMenu = EditorState.transactionExtender.of((transaction) => {
  const { startState: state, newDoc, newSelection } = transaction;
  if (!transaction.isUserEvent("input.type") || transaction.isUserEvent("input.type.compose") || state.field(sourceView)) return null;
  const from = newSelection.main.head - 1;
  if (from < 0 || newDoc.length <= state.doc.length || !/^\s?\/$/.test(newDoc.sliceString(Math.max(0, from - 1), from + 1))) return null;
  const before = state.selection.main.from;
  if (isVerbatim(state, before)) return null;
  const menu = blocks(state, before, "/");
  return { effects: setMenu.of({ ...menu, query: { from, trigger: "/" } }) };
});
