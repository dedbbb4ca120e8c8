// The model restructures the document: typing stays with its block, and the review goes block by block.
import type { Page } from "@playwright/test";
import { blocks, editDocument, expect, GARDEN, gate, type Gate, PROPOSAL, rawToolCall, rewriteDocument, test } from "./support/fixtures";
import { button, type Screen } from "./support/screen";

const { title, lot, budget, volunteers } = GARDEN;
const REWORDED = {
  lot: "We want to turn the empty lot on Elm Street into a community garden. The lot has stood unused for six years.",
  budget: "The total budget is 4,000 euros. Most of it pays for soil, timber and a water tank.",
  volunteers: "Volunteers will meet each Saturday. The local school has offered to help in spring.",
};
const NEXT = "- Ask the council for a permit\n- Order the timber";
const BULLETS = "- Total: €4,000\n- Main items: earth, wood, rainwater storage";

const inSections = (cost: string) => blocks(title, "## Why", REWORDED.lot, "## Who", REWORDED.volunteers, "## Cost", cost, "## Next steps", NEXT);

/** A rewrite whose second half waits at the gate. */
function slowRewrite(content: string, halfway: Gate) {
  const json = JSON.stringify({ content });
  return rawToolCall("update_document", json.slice(0, json.length / 2), halfway, json.slice(json.length / 2));
}

/** Types key by key before the rewrite lands, while it does, and afterwards. Gives all that it typed. */
async function typeThroughout(page: Page, ui: Screen, rewrite: Gate, [before, after]: [string, string]): Promise<string> {
  let typed = "";
  async function type(text: string): Promise<void> {
    await page.keyboard.type(text, { delay: 40 });
    typed += text;
  }
  await type(before);
  rewrite.release();
  await expect(async () => {
    await type(" very");
    expect(await ui.editor.textContent()).toContain("Next steps");
  }).toPass({ intervals: [0], timeout: 15_000 });
  await type(after);
  return typed;
}

for (const [where, words] of [["at the end of", "water tank."], ["in the middle of", "4,000 euros."]]) {
  test(`typing ${where} a paragraph stays with it through a rewrite that moves and rewords it`, async ({ page, ui, api, model }) => {
    const chat = await api.createChatWith(PROPOSAL);
    const halfway = gate();
    model.reply("I will give it sections.", slowRewrite(inSections(REWORDED.budget), halfway)).reply("It has four sections now.");
    await ui.open(`/c/${chat}`);
    await ui.goAfter(words);
    const turn = api.turn(chat, "Give it a clear structure");
    await page.keyboard.type(" Ana");
    await halfway.reached;
    const typed = await typeThroughout(page, ui, halfway, [" will donate the tools, which is", " kind."]);
    await turn;

    const merged = inSections(REWORDED.budget.replace(words, `${words} Ana${typed}`));
    await ui.expectMarkdown(merged);
    await api.expectDocument(chat, merged);
    await expect(ui.conflict).toBeHidden();
    await button(ui.review, "Undo all").click();
    await ui.expectMarkdown(PROPOSAL.replace(words, `${words} Ana${typed}`));
  });
}

for (const choice of ["Use the other", "Keep mine"]) {
  test(`a paragraph that is rewritten during typing stands whole, and "${choice}" leaves one version`, async ({ page, ui, api, model }) => {
    const chat = await api.createChatWith(PROPOSAL);
    const thinking = gate();
    model.reply(thinking, rewriteDocument(inSections(BULLETS))).reply("It has four sections now.");
    await ui.open(`/c/${chat}`);
    await ui.send("Give it a clear structure");
    await thinking.reached;
    await ui.goAfter("4,000 euros.");
    const typed = await typeThroughout(page, ui, thinking, [" Ana will donate the tools, which is", " kind."]);
    await ui.turnEnded();
    await expect(ui.saveState).toHaveText("Saved");

    const mine = budget.replace("euros.", `euros.${typed}`);
    await expect(ui.conflict.getByRole("status")).toHaveText("The marked text was changed twice. Yours stands.");
    await expect(ui.conflict.getByRole("definition")).toContainText([mine, "Total: €4,000"]);
    // It was moved too, which has buttons of its own.
    await expect(ui.editor.locator(".cm-conflict")).toHaveText([`${mine}KeepUndo`]);
    await expect(ui.editor).toContainText("Moved from here: The budget is 4,000 euros.");
    await button(ui.conflict, choice).click();
    await expect(ui.conflict).toBeHidden();
    await expect(ui.editor.locator(".cm-conflict")).toHaveCount(0);
    const settled = inSections(choice === "Keep mine" ? mine : BULLETS);
    await ui.expectMarkdown(settled);
    await api.expectDocument(chat, settled);
  });
}

test("the cursor follows its paragraph when that is moved", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(PROPOSAL);
  model.reply(rewriteDocument(blocks(title, budget, volunteers, lot))).reply("The background comes last now.");
  await ui.open(`/c/${chat}`);
  await ui.goAfter("the empty");
  await api.turn(chat, "Put the background last");
  await ui.expectMarkdown(blocks(title, budget, volunteers, lot));
  await page.keyboard.type(" corner");
  await api.expectDocument(chat, blocks(title, budget, volunteers, lot.replace("empty", "empty corner")));
});

test("undoing one mark of a restructuring and keeping the rest leaves each passage once", async ({ ui, api, model }) => {
  const chat = await api.createChatWith(PROPOSAL);
  const headed = (first: string) => blocks(title, "## Why", first, "## Cost", REWORDED.budget, "## Who", REWORDED.volunteers);
  model.reply(rewriteDocument(headed(REWORDED.lot))).reply("I added headings.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Add headings and polish it");
  await expect(ui.review).toContainText("6 changes by the model");
  await button(ui.editor, "Undo this change").nth(1).click();
  await ui.expectMarkdown(headed(lot));
  await expect(ui.review).toContainText("5 changes by the model");
  await button(ui.review, "Keep all").click();
  await expect(ui.review).toBeHidden();
  expect(await api.documentText(chat)).toBe(headed(lot));
});

test("a move is one change, and undoing it puts the paragraph back", async ({ ui, api, model }) => {
  const chat = await api.createChatWith(PROPOSAL);
  model.reply(rewriteDocument(blocks(title, budget, volunteers, lot))).reply("The background comes last now.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Put the background last");
  await expect(ui.review).toContainText("1 change by the model");
  await button(ui.editor, "Undo this change").click();
  await ui.expectMarkdown(PROPOSAL);
  await expect(ui.review).toBeHidden();
  expect(await api.documentText(chat)).toBe(PROPOSAL);
});

test("edits to three adjacent bullets are three changes", async ({ ui, api, model }) => {
  const chat = await api.createChatWith("# To buy\n\n- Ten bags of soil\n- Six planks of oak\n- One small water tank");
  model.reply(editDocument(["Ten", "Twenty"], ["oak", "larch"], ["small", "large"])).reply("I raised the amounts.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Plan for a larger garden");
  await expect(ui.review).toContainText("3 changes by the model");
  await button(ui.editor, "Undo this change").nth(1).click();
  await ui.expectMarkdown("# To buy\n\n- Twenty bags of soil\n- Six planks of oak\n- One large water tank");
  await expect(ui.review).toContainText("2 changes by the model");
});
