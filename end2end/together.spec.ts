// Several people and the model in one chat, each person in a browser of their own.
import { expect, gate, toolCall } from "./support/fixtures";
import { button } from "./support/screen";
import { test } from "./support/team";

test("three people type at once, see each other's cursors, and undo only their own", async ({ team }) => {
  const people = [team.owner, await team.colleague("Editor", "editor"), await team.colleague("Second editor", "editor")];
  const chat = await team.chat("North:\n\nSouth:\n\nEast:", ...people);
  const words = [" cod and herring", " plaice and sole", " crab and lobster"];
  for (const [nth, { ui }] of people.entries()) await ui.goToEndOfLine(2 * nth + 1);
  await Promise.all(people.map(({ page }, nth) => page.keyboard.type(words[nth], { delay: 15 })));
  const all = "North: cod and herring\n\nSouth: plaice and sole\n\nEast: crab and lobster";
  for (const { ui } of people) await ui.expectMarkdown(all);
  await team.owner.api.expectDocument(chat, all);

  const [owner, editor] = people;
  const lineOf = (name: string) => owner.ui.editor.locator(".cm-line", { has: owner.page.locator(`.cm-their-cursor[data-name="${name}"]`) });
  await expect(lineOf("Editor")).toHaveText("South: plaice and sole");
  await expect(lineOf("Second editor")).toHaveText("East: crab and lobster");
  await editor.ui.goToEndOfLine(1);
  await expect(lineOf("Editor")).toHaveText("North: cod and herring");

  for (let presses = 0; presses < words[1].length; presses++) await editor.page.keyboard.press("ControlOrMeta+z");
  for (const { ui } of people) await ui.expectMarkdown("North: cod and herring\n\nSouth:\n\nEast: crab and lobster");
});

test("two people typing at one place keep their words whole, also after one was offline", async ({ team, browserConsole }) => {
  browserConsole.allowOffline();
  const [owner, editor] = [team.owner, await team.colleague("Editor", "editor")];
  const chat = await team.chat("Catch:", owner, editor);
  for (const { ui } of [owner, editor]) await ui.goToEndOfLine(1);
  await editor.context.setOffline(true);
  await Promise.all([owner.page.keyboard.type(" herring"), editor.page.keyboard.type(" lobster")]);
  await owner.api.expectDocument(chat, "Catch: herring");
  await editor.context.setOffline(false);
  await expect.poll(() => owner.api.documentText(chat), { timeout: 30_000 }).toMatch(/^Catch:( herring lobster| lobster herring)$/);
  const text = await owner.api.documentText(chat);
  for (const { ui } of [owner, editor]) await ui.expectMarkdown(text);
});

test("a message waits in view for a colleague's turn, and everything names its author", async ({ team, model }) => {
  const [owner, editor] = [team.owner, await team.colleague("Editor", "editor")];
  const chat = await team.chat("Landings rose.", owner, editor);
  const pause = gate();
  model.reply("Working", pause, toolCall("append_to_document", { content: "Prices fell." })).reply("Done.").reply("Second answer.");
  await owner.ui.send("Add the prices.");
  await expect(editor.ui.chat.getByRole("article", { name: "Message from Owner" })).toContainText("Add the prices.");
  await expect(editor.ui.answer).toHaveText("Working");

  for (const text of ["Never mind.", "And the fuel?"]) {
    await editor.ui.composer.fill(text);
    await editor.ui.composer.press("Enter");
    await expect(editor.ui.composer).toHaveValue("");
  }
  const waiting = (chat: typeof owner.ui.chat) => chat.getByRole("article", { name: "Waiting message" });
  await expect(waiting(owner.ui.chat)).toHaveText([/Editor.*Never mind\./, /Editor.*And the fuel\?/]);
  await button(waiting(editor.ui.chat).first(), "Take back").click();
  await expect(editor.ui.composer).toHaveValue("Never mind.");

  pause.release();
  for (const { ui } of [owner, editor]) {
    await expect(ui.answer).toHaveText("Second answer.");
    await expect(waiting(ui.chat)).toHaveCount(0);
  }
  await expect(owner.ui.chat.getByRole("article", { name: "Message from Editor" })).toContainText("And the fuel?");

  await editor.ui.goToEndOfLine(1);
  await editor.page.keyboard.type(" Fuel too.");
  await owner.api.expectDocument(chat, "Landings rose. Fuel too.\n\nPrices fell.");
  await owner.ui.more("Who wrote this");
  await expect(owner.ui.editor.getByTitle("Owner")).toHaveText("Landings rose.");
  await expect(owner.ui.editor.getByTitle("Editor")).toHaveText(" Fuel too.");
  await expect(owner.ui.editor.locator(".cm-by-agent")).toHaveText("Prices fell.");
  await owner.ui.showInSide("History");
  await expect(owner.ui.side).toContainText("Editor edited the document");
});
