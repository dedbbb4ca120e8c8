// In these texts, ‸ is the cursor and «this» is selected.
import { markdownLanguage } from "@codemirror/lang-markdown";
import { EditorState } from "@codemirror/state";
import { expect, test } from "@playwright/test";
import { bold, code, italic, link } from "../editor/format-inline";
import { bullets, heading, numbers, quote, tasks } from "../editor/format-lines";

function after(command, marked: string): string {
  const anchor = marked.search(/[‸«]/);
  const head = marked.includes("»") ? marked.indexOf("»") - 1 : anchor;
  const before = EditorState.create({ doc: marked.replace(/[‸«»]/g, ""), selection: { anchor, head }, extensions: markdownLanguage });
  const { state } = before.update(command(before));
  const { from, to } = state.selection.main;
  return state.sliceDoc(0, from) + (from === to ? "‸" : `«${state.sliceDoc(from, to)}»`) + state.sliceDoc(to);
}

/** The command turns each of the two texts into the other. */
const TOGGLES = [
  [bold, "😀 «two» b", "😀 **«two»** b"],
  [bold, "a wo‸rd", "a **wo‸rd**"],
  [bold, "a ‸", "a **‸**"],
  [italic, "**«both»**", "***«both»***"],
  [code, "«a`b»", "``«a`b»``"],
  [code, "«a\nb»", "```\n«a\nb»\n```"],
  [bullets, "«a\n\nb»", "- «a\n\n- b»"],
  [numbers, "«a\n\nb\n»c", "1. «a\n\n2. b\n»c"],
  [tasks, "> a‸", "> - [ ] a‸"],
  [quote, "«a\n\nb»", "> «a\n> \n> b»"],
];

const STEPS = [
  [bold, "a« b »c", "a« **b** »c"],
  [bold, "«# a\n\n- [ ] b»", "«# **a**\n\n- [ ] **b»**"],
  [bold, "«a **b** c»", "**«a b c»**"],
  [bold, "**done‸**", "**done**‸"],
  [link, "«a»", "[a](«url»)"],
  [link, "[a‸b](https://example.com)", "a‸b"],
  [link, "https://exam‸ple.com", "[‸](https://example.com)"],
  [heading, "- a‸", "# a‸"],
  [heading, "## a‸", "### a‸"],
  [heading, "### a‸", "a‸"],
  [numbers, "  - a‸", "  1. a‸"],
  [tasks, "- [x] «a\nb»", "- [x] «a\n- [ ] b»"],
];

for (const [command, from, to] of [...TOGGLES, ...TOGGLES.map(([command, plain, styled]) => [command, styled, plain]), ...STEPS]) {
  test(`${command.name} on ${JSON.stringify(from)}`, () => expect(after(command, from)).toBe(to));
}
