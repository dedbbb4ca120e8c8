// Comments, suggestions and the inbox, and the model's part in them.
import { expect, httpError } from "./support/fixtures";
import { button } from "./support/screen";
import { test } from "./support/team";

const TEXT = "Landings rose sharply.\n\nPrices stayed level.\n\nFuel cost more.";

test("a comment follows its passage, is answered and resolved, and outlives the passage", async ({ team }) => {
  const [owner, reader] = [team.owner, await team.colleague("Reader", "commenter")];
  const chat = await team.chat(TEXT, owner, reader);
  await reader.comment("stayed level", "Which year, @Owner?");
  await owner.expectCommented("stayed level");

  await owner.ui.openDrawer();
  await expect(owner.ui.drawer.getByRole("link", { name: /Inbox/ })).toContainText("1 new");
  await button(owner.ui.drawer, "Close").click();
  await owner.page.getByRole("link", { name: "Inbox, 1 new" }).click();
  await owner.page.getByRole("list", { name: "Notices" }).getByRole("link", { name: /Reader mentioned you/ }).click();
  await expect(owner.cards).toContainText("Which year, @Owner?");
  await owner.ui.editor.press("ControlOrMeta+Home");
  await owner.page.keyboard.type("In 2025: ");
  await reader.ui.expectMarkdown(`In 2025: ${TEXT}`);
  await reader.expectCommented("stayed level");

  await button(owner.cards, "Reply").click();
  const reply = owner.cards.getByRole("textbox", { name: "Reply" });
  await reply.pressSequentially("Last year, @Re");
  await reply.press("Enter");
  await expect(reply).toHaveValue("Last year, @Reader ");
  await reply.press("Enter");
  await expect(reader.cards.locator(".mention")).toHaveText(["@Owner", "@Reader"]);

  const visitor = await team.colleague("Visitor");
  await visitor.page.goto(await owner.api.shareDocument(chat));
  await expect(visitor.page.getByText("Prices stayed level.")).toBeVisible();
  expect(await visitor.page.content()).not.toContain("Which year");

  await owner.api.writeDocument(chat, "Landings rose sharply.\n\nFuel cost more.");
  await expect(reader.cards).toContainText("This passage is no longer in the document.");
  await button(reader.cards, "Resolve").click();
  await expect(owner.cards).toHaveCount(0);
  await button(owner.comments, "Resolved").click();
  await expect(owner.cards).toContainText("stayed level");
});

test("a suggestion can still be accepted after the model has made a wider one", async ({ team, model }) => {
  const [owner, reader] = [team.owner, await team.colleague("Reader", "commenter")];
  await team.chat(TEXT, owner, reader);
  await reader.suggest("sharply", "slightly");
  model.reply("<suggestion>Landings rose by 21%.</suggestion>");
  await owner.openComments();
  await button(owner.cards, "Ask the model").click();
  await expect(button(owner.cards, "Accept")).toHaveCount(2);
  await button(owner.cards, "Accept").first().click();
  await reader.ui.expectText(TEXT.replace("sharply", "slightly"));
});

test("a commenter's suggestions are accepted or rejected by an editor, and are the commenter's words", async ({ team }) => {
  const [owner, reader] = [team.owner, await team.colleague("Reader", "commenter")];
  const chat = await team.chat(TEXT, owner, reader);
  await expect(reader.ui.chat).toContainText("No messages yet");
  await reader.suggest("sharply", "slightly");
  await reader.suggest("cost more", "cost less");
  await expect(reader.ui.editor.locator("ins")).toHaveText(["slightly", "less"]);
  await expect(button(reader.page, /Accept/)).toHaveCount(0);
  expect(await owner.api.documentText(chat)).toBe(TEXT);

  await expect(owner.ui.editor.locator("del")).toHaveText(["sharply", "more"]);
  await button(owner.ui.editor, "Reject this suggestion").last().click();
  await expect(button(owner.ui.editor, "Accept this suggestion")).toHaveCount(1);
  await button(owner.ui.editor, "Accept this suggestion").click();
  await reader.ui.expectText(TEXT.replace("sharply", "slightly"));
  await owner.ui.more("Who wrote this");
  await expect(owner.ui.editor.getByTitle("Reader")).toHaveText("slightly");
});

test("a comment or name that is too long is refused, and stays in its box", async ({ team, browserConsole }) => {
  browserConsole.allowFailedRequest(/4\d\d/);
  const { owner } = team;
  await team.chat(TEXT, owner);
  await owner.select("Landings");
  await button(owner.ui.formatBar, "Comment").click();
  const [field, long] = [owner.comments.getByRole("textbox", { name: "Comment" }), "word ".repeat(3000)];
  await field.fill(long);
  await field.press("Enter");
  await expect(owner.comments.getByRole("alert")).toContainText("characters");
  await expect(field).toHaveValue(long);
  await button(owner.comments, "Cancel").click();

  await owner.ui.open("/settings");
  await owner.page.getByText("Your name", { exact: true }).click();
  const name = owner.page.locator("input[autocomplete=name]");
  await name.fill("n".repeat(500));
  await name.press("Enter");
  await expect(owner.page.getByRole("alert")).toContainText("characters");
  await expect(name).toHaveValue("n".repeat(500));
});

test("the model answers in a comment, addresses all, and reviews without changing a word", async ({ team, model }) => {
  const [owner, reader] = [team.owner, await team.colleague("Reader", "commenter")];
  const chat = await team.chat(TEXT, owner, reader);
  // As real models do, it gives the whole sentence where two words were asked for.
  model.reply("The table gives 21%.\n\n<suggestion>Landings rose by 21%.</suggestion>");
  await owner.comment("rose sharply", "@Model how much?");
  await expect(owner.cards).toContainText("The table gives 21%.");
  await button(owner.cards, "Accept").click();
  const text = TEXT.replace("sharply", "by 21%");
  await reader.ui.expectText(text);
  await expect(owner.ui.chat.getByText("rose by")).toHaveCount(0);

  await reader.comment("stayed level", "Too vague.");
  await reader.comment("cost more", "Is this needed?");
  model.reply("Here is a figure. <suggestion>stayed at £2 a kilo</suggestion>").reply(httpError(400, "It is overloaded."));
  await expect(owner.cards).toHaveCount(2);
  await button(owner.comments, "Address all comments").click();
  await expect(reader.cards.first().locator("ins")).toContainText("£2");
  await expect(reader.cards.last().getByRole("alert")).toContainText("It is overloaded.");

  await button(owner.comments, "Close the comments").click();
  await owner.ui.brief.getByRole("textbox", { name: "Objective" }).fill("Give a figure for every claim.");
  await owner.ui.editor.focus();
  model.reply('Here is my review:\n```json\n[{"quote": "Fuel cost", "comment": "No figure is given."}]\n```');
  await owner.ui.more("Review against the brief");
  await expect(reader.cards.filter({ hasText: "No figure is given." }).getByRole("button", { name: "Fuel cost" })).toBeVisible();
  expect(await owner.api.documentText(chat)).toBe(text);
});

test("on a phone, the comments open at the passage that was tapped", async ({ team }) => {
  const { owner } = team;
  await team.chat(TEXT, owner);
  await owner.comment("rose sharply", "By how much?");
  await owner.comment("stayed level", "Which year?");
  await owner.page.setViewportSize({ width: 390, height: 844 });
  await button(owner.page, "Canvas").click();
  await owner.ui.editor.getByText("rose sharply").click();
  await button(owner.page, /^Comments/).click();
  await expect(owner.page.locator(".comment.active")).toContainText("By how much?");
});

test("a name that was typed inside a comment takes none of its words", async ({ team }) => {
  const { owner } = team;
  await team.colleague("Reader", "commenter");
  await team.chat(TEXT, owner);
  await owner.select("Landings");
  await button(owner.ui.formatBar, "Comment").click();
  const field = owner.comments.getByRole("textbox", { name: "Comment" });
  await field.fill("Thanks, please check March");
  await field.evaluate((box: HTMLTextAreaElement) => box.setSelectionRange(6, 6));
  await owner.page.keyboard.type(" @Reader");
  await field.press("End");
  await field.press("Enter");
  await expect(owner.cards).toContainText("Thanks @Reader, please check March");
});
