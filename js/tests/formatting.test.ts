// In these texts, ‸ is the cursor and «this» is selected.
import { expect, test } from "@playwright/test";
import { addFootnote } from "../editor/controls/footnotes";
import { bold, code, italic, strike } from "../editor/format-inline";
import { bullets, heading, headingOf, numbers, plainText, quote, tasks } from "../editor/format-lines";
import { removeLink, setLink } from "../editor/format-link";
import { after } from "./marked-text";

const link = (state) => setLink(state, "example.com/a (b)");
const ADDRESS = "https://example.com/a%20%28b%29";
const second = (state) => headingOf(2)(state);

/** The command turns each of the two texts into the other. */
const TOGGLES = [
  [bold, "😀 «two» b", "😀 **«two»** b"],
  [bold, "a wo‸rd", "a **wo‸rd**"],
  [bold, "a ‸", "a **‸**"],
  [italic, "**«both»**", "***«both»***"],
  [code, "«a`b»", "``«a`b»``"],
  [code, "x «`a» y", "x `` «`a» `` y"],
  [strike, "«a»", "~~«a»~~"],
  [second, "a‸", "## a‸"],
  [code, "«a\nb»", "```\n«a\nb»\n```"],
  [bullets, "«a\n\nb»", "- «a\n\n- b»"],
  [numbers, "«a\n\nb\n»c", "1. «a\n\n2. b\n»c"],
  [tasks, "> a‸", "> - [ ] a‸"],
  [quote, "«a\n\nb»", "> «a\n> \n> b»"],
];

const STEPS = [
  [bold, "«a [b» c](source:1)", "**«a [b» c](source:1)**"],
  [link, "«a [12](artifact:3?column=x) b»", `[a](${ADDRESS}) [12](artifact:3?column=x) [b](${ADDRESS})‸`],
  [numbers, "- «a\n  - b\n    - c\n  - d\n- e»", "1. «a\n   1. b\n      1. c\n   2. d\n2. e»"],
  [numbers, "- a‸\n  - b", "1. a‸\n   - b"],
  [bold, "a« b »c", "a« **b** »c"],
  [bold, "«# a\n\n- [ ] b»", "«# **a**\n\n- [ ] **b»**"],
  [bold, "«a **b** c»", "**«a b c»**"],
  [bold, "**done‸**", "**done**‸"],
  [bold, "«a\n\n```\nb\n```\n\nc»", "**«a**\n\n```\nb\n```\n\n**c»**"],
  [bold, "```\nb‸\n```", "```\nb‸\n```"],
  [bold, "**a «b** c»", "**a «b c»**"],
  [bold, "«a **b» c**", "**«a b» c**"],
  [bold, "**a**«b»", "**a«b»**"],
  [bold, "**a «b» c**", "**a** «b» **c**"],
  [bold, "| «a | b |\n|-|-|\n| c» | d |", "| **«a** | **b** |\n|-|-|\n| **c»** | d |"],
  [link, "«a»", `[a](${ADDRESS})‸`],
  [link, "«a]b»", `[a\\]b](${ADDRESS})‸`],
  [link, "«`a[0]`»", `[\`a[0]\`](${ADDRESS})‸`],
  [link, "Go!«a»", `Go\\![a](${ADDRESS})‸`],
  [link, '[a‸b](/old "Title")', `[a‸b](${ADDRESS} "Title")`],
  [removeLink, "[a‸b](https://example.com)", "a‸b"],
  [plainText, "> - [x] a‸", "a‸"],
  [bullets, "| a‸ |\n|-|", "| a‸ |\n|-|"],
  [addFootnote, "a ‸", "a[^1]\n\n[^1]: ‸"],
  [addFootnote, "a[^4] b‸.\n\n[^4]: c\n", "a[^4] b[^5].\n\n[^4]: c\n\n[^5]: ‸"],
  [heading, "- a‸", "# a‸"],
  [heading, "## a‸", "### a‸"],
  [heading, "### a‸", "a‸"],
  [numbers, "  - a‸", "  1. a‸"],
  [tasks, "- [x] «a\nb»", "- [x] «a\n- [ ] b»"],
];

for (const [command, from, to] of [...TOGGLES, ...TOGGLES.map(([command, plain, styled]) => [command, styled, plain]), ...STEPS]) {
  test(`${command.name} on ${JSON.stringify(from)}`, () => expect(after(command, from)).toBe(to));
}
