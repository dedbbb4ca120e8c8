// The model's changes to the document: how it makes them, and how the user keeps or undoes them.
import { editDocument, expect, lines, test, toolCall, TRIP } from "./support/fixtures";
import { box, button } from "./support/screen";

const threeChanges = () => editDocument(["Monday", "Friday"], ["small", "grand"], ["eight", "nine"]);

test("undoing one of three changes leaves the rest and later typing, and the model is told", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const [added, removed] = [ui.editor.locator(".cm-agent-added"), ui.editor.getByRole("deletion")];
  const review = ui.document.getByRole("group", { name: "Review" });
  model.reply(threeChanges()).reply("Done.").reply("Noted.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Improve the plan");
  await expect(added).toHaveText(["Friday", "grand", "nine"]);
  await expect(removed).toHaveText(["Monday", "small", "eight"]);
  await expect(review).toContainText("3 changes by the model");

  await ui.editor.press("ControlOrMeta+Home");
  await page.keyboard.type("😀 Plan: ");
  await button(ui.editor, "Undo this change").nth(1).click();
  const left = "😀 Plan: We leave on Friday.\n\nThe hotel is small.\n\nDinner is at nine.";
  await ui.expectText(left);
  await expect(added).toHaveText(["Friday", "nine"]);

  await ui.reload();
  await expect(added).toHaveText(["Friday", "nine"]);
  await button(ui.editor, "Keep this change").first().click();
  await expect(added).toHaveText(["nine"]);
  await expect(review).toContainText("1 change by the model");
  expect(await api.documentText(chat)).toBe(left);

  await ui.ask("What did I change?");
  expect(model.requests[2].prompt).toMatch(/Undid your change.*\[-grand-\]\{\+small\+\}/);
  expect(model.requests[2].prompt).toMatch(/Edited the document: \{\+😀 Plan: \+\}/);
});

test("all changes are undone or kept at once", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const review = ui.document.getByRole("group", { name: "Review" });
  model.reply(threeChanges()).reply("Done.").reply(threeChanges()).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Improve the plan");
  await ui.goToEndOfLine(3);
  await page.keyboard.type(" Mine.");
  await button(review, "Undo all").click();
  await ui.expectText(TRIP.replace("small.", "small. Mine."));
  await expect(review).toBeHidden();

  await ui.ask("Do it after all");
  await button(review, "Go to the next change").click();
  await expect(ui.editor).toBeFocused();
  await button(review, "Keep all").click();
  await expect(review).toBeHidden();
  await expect(ui.editor.getByRole("button")).toHaveCount(0);
  await ui.reload();
  await ui.expectText("We leave on Friday.\n\nThe hotel is grand. Mine.\n\nDinner is at nine.");
  await expect(review).toBeHidden();
});

test("a removed row and a replaced heading are shown without their marks", async ({ ui, api, model }) => {
  const before = "# Costs\n\nWhat we bought.\n\n| Item | Price |\n| --- | --- |\n| Tea | 4 |\n| Jam | 9 |\n| Milk | 2 |";
  const chat = await api.createChatWith(before);
  const content = before.replace("# Costs", "## Spending").replace("| Jam | 9 |\n", "");
  model.reply(toolCall("update_document", { content })).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Tidy it");
  await expect(ui.editor.getByRole("deletion")).toHaveText([/^Costs/, /^[ ↵]*Jam · 9[ ↵]*$/]);
  await button(ui.review, "Undo all").click();
  await api.expectDocument(chat, before);
});

test("a long document is sent as an outline, and can be read and edited anywhere", async ({ ui, api, model }) => {
  const long = lines(200, (part) => `## Part ${part}\n\n${"Some filling words. ".repeat(100)}The code is c${part}x.\n`);
  const chat = await api.createChatWith(long);
  model.reply(toolCall("read_document", { section: "Part 150" })).reply(editDocument(["c150x", "secret"])).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Change the code of part 150");
  expect(model.requests[0].prompt).toContain("<document_outline");
  expect(model.requests[0].prompt).not.toContain("c150x");
  expect(model.requests[1].prompt).toContain("c150x");

  await button(ui.document, "Go to the next change").click();
  await expect(ui.editor.getByText("secret")).toBeInViewport();
  expect(await api.documentText(chat)).toBe(long.replace("c150x", "secret"));
});

test("picking an option applies it, another pick replaces it, and the model is told", async ({ ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const option = (name: string) => ui.panel.getByRole("region", { name });
  const options = [
    { label: "Warm", content: "The hotel is **snug**." },
    { label: "Blunt", content: "The hotel is cramped." },
  ];
  model.reply(toolCall("propose_options", { title: "Tone", options, find: "The hotel is small." })).reply("Pick one.").reply("Noted.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Give me options");
  await expect(option("Warm").getByRole("strong")).toHaveText("snug");
  await button(option("Warm"), "Use this").click();
  await expect(ui.editor).toBeVisible();
  await api.expectDocument(chat, TRIP.replace("small", "**snug**"));

  await ui.tab("Tone").click();
  await expect(button(option("Warm"), "In use")).toBeVisible();
  await button(option("Blunt"), "Use this").click();
  await ui.expectText(TRIP.replace("small", "cramped"));
  await ui.ask("Go on");
  expect(model.requests[2].prompt).toContain('Picked option 2 ("Blunt")');

  await ui.tab("Tone").click();
  await expect(button(option("Blunt"), "In use")).toBeVisible();
  await expect.poll(async () => (await box(option("Blunt"))).y - (await box(option("Warm"))).y, "side by side").toBe(0);
});

test("what stood under a table is marked below it, and a heading's new level has its buttons after its words", async ({ ui, api, model }) => {
  const [table, advice] = ["| Option | Cost |\n|---|---|\n| Vans | 3 |", "We advise the second option, with a fund for sole traders."];
  const chat = await api.createChatWith(`The town has broken the limit six times.\n\n# Options\n\n${table}\n\n${advice}`);
  model.reply(toolCall("update_document", { content: `${advice}\n\nThe town has broken the limit six times.\n\n## Options\n\n${table}` })).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Put the advice first");
  await expect(ui.editor).toContainText("OptionsKeepUndo");
  await expect(ui.editor.locator(".cm-under-grid")).toContainText("Moved from here: We advise");
  await expect(ui.editor.locator(".cm-line .cm-agent-moved")).toHaveCount(0);
  await button(ui.editor.locator(".cm-under-grid"), "Undo this change").click();
  await api.expectDocument(chat, `The town has broken the limit six times.\n\n## Options\n\n${table}\n\n${advice}`);
});
