// In these texts, ‸ is the cursor and «this» is selected.
import { expect, test } from "@playwright/test";
import { keepLineEnds } from "../editor/controls/line-ends";
import { ownBlock } from "../editor/controls/own-block";
import { continueList, joinParagraphs, liftItems, nestItems, newParagraph } from "../editor/controls/paragraphs";
import { after } from "./marked-text";

function divider(state) {
  const { changes, start } = ownBlock(state, state.selection.main.head, "---", true);
  return { changes, selection: { anchor: start + 5 } };
}

function newItem(state) {
  let made;
  continueList({ state, dispatch: (transaction) => (made = transaction) });
  return made && { changes: made.changes, selection: made.selection };
}

const STEPS = [
  [newParagraph, "a‸", "a\n\n‸"],
  [newParagraph, "a ‸b", "a\n\n‸b"],
  [newParagraph, "# a‸\nb", "# a\n\n‸\n\nb"],
  [newParagraph, "# ‸a", "\n# ‸a"],
  [newParagraph, "**a‸**", "**a**\n\n‸"],
  [newParagraph, "**a ‸b**", "**a**\n\n**‸b**"],
  [newParagraph, "```\na‸\n```", "```\na‸\n```"],
  [newParagraph, "| a |‸", "| a |‸"],
  [newItem, "- **a‸**", "- **a**\n- ‸"],
  [newItem, "1. *a ‸b*\n2. c", "1. *a*\n2. ‸*b*\n3. c"],
  [newItem, "> [a‸](b)", "> [a](b)\n> ‸"],
  [newItem, "- a\n- ‸", "- a\n\n‸"],
  [newItem, "**a‸b**", "**a‸b**"],
  [joinParagraphs, "# a\n\n‸", "# a‸"],
  [joinParagraphs, "a\n\n‸b", "a‸b"],
  [joinParagraphs, "```\n```\n\n‸b", "```\n```\n\n‸b"],
  [nestItems, "- a\n- b‸\n  - c", "- a\n  - b‸\n    - c"],
  [nestItems, "1. a\n2. b‸", "1. a\n   1. b‸"],
  [nestItems, "1. a\n   1. b\n2. «c\n3. d»", "1. a\n   1. b\n   2. «c\n   3. d»"],
  [nestItems, "> - a\n> - ‸b", "> - a\n>   - ‸b"],
  [nestItems, "- a‸", "- a‸"],
  [liftItems, "1. a\n   1. b‸", "1. a\n2. b‸"],
  [liftItems, "- a\n  - b‸\n    - c", "- a\n- b‸\n  - c"],
  [divider, "‸", "---\n\n‸"],
  [divider, "a\n‸\nb", "a\n\n---\n\n‸\n\nb"],
  [divider, "- a‸\n- b\n", "- a\n- b\n\n---\n\n‸"],
  [divider, "```\n‸\n```", "```\n\n```\n\n---\n\n‸"],
];

for (const [command, from, to] of STEPS) {
  test(`${command.name} on ${JSON.stringify(from)}`, () => expect(after(command, from)).toBe(to));
}

test("typing that is read without its line's end keeps it", () => {
  const misread = () => ({ changes: { from: 1, to: 3, insert: "xb" }, selection: { anchor: 2 }, userEvent: "input.type" });
  expect(after(misread, "a‸b\nc", keepLineEnds)).toBe("ax‸b\nc");
});
