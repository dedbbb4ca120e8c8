// Finding work again: a search's passages, the docked list of chats, and what the workspace remembers.
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { paste } from "./support/editing";
import { editDocument, expect, lines, PIXEL, test } from "./support/fixtures";
import { showPane } from "./support/scene";
import { box, button, chatOf, link } from "./support/screen";

const FILLING = lines(80, (number) => `Day 😀 ${number} was quiet.\n`);
const DIARY = `# Diary\n\n${FILLING}We ate **crème** brûlée by the river.\n\n${FILLING}`;

async function audit(page: Page): Promise<void> {
  const options = { iframes: false, rules: { "target-size": { enabled: true } } };
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options(options).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`))).toEqual([]);
}

async function expectRevealed(page: Page, words: string | RegExp): Promise<void> {
  await expect(page.locator(".cm-revealed").filter({ hasText: words })).toBeInViewport();
}

// Colours cannot be measured during a fade.
test.use({ contextOptions: { reducedMotion: "reduce" } });

for (const width of [1440, 390]) {
  test(`at ${width} px, the chat list, the palette and the gallery show a passage and open at it`, async ({ page, ui, api }) => {
    const chat = await api.createChatWith(DIARY);
    await page.setViewportSize({ width, height: 800 });
    await ui.open("/");
    await ui.openDrawer();
    await ui.drawer.getByRole("searchbox").fill("BRULEE");
    const row = ui.drawer.getByRole("link", { name: /^Diary.*We ate crème brûlée by the river/ });
    await expect(row.getByRole("mark")).toHaveText("brûlée");
    await audit(page);
    await row.click();
    await expectRevealed(page, "brûlée");
    await expect(page).toHaveURL(`/c/${chat}`);

    // The chat is open already.
    await ui.editor.press("ControlOrMeta+Home");
    await showPane(page, "Chat");
    await button(page, "Command palette").click();
    await page.keyboard.type("river");
    await expect(page.getByRole("option").getByRole("mark")).toHaveText("river");
    await audit(page);
    await page.keyboard.press("Enter");
    await expectRevealed(page, "river");

    await ui.open("/artifacts?q=creme");
    const documents = page.getByRole("list", { name: "Documents" });
    await expect(documents.getByRole("mark")).toHaveText("crème");
    await audit(page);
    await link(documents, "Diary").click();
    await expectRevealed(page, "crème");
    await page.goBack();
    await expect(documents).toBeVisible();
  });
}

test("the docked list follows chats as they are made, renamed and opened, and stays on other pages", async ({ page, ui, api }) => {
  const dock = page.getByRole("navigation", { name: "Main" });
  await ui.open(`/c/${await api.createChatWith("Trams", "Lisbon")}`);
  await ui.openDrawer();
  await button(ui.drawer, "Keep this list open").click();
  await expect(ui.drawer).toBeHidden();
  await link(dock, "New chat").click();
  await expect(ui.title).toHaveText("New chat");
  await ui.replaceText("# Porto");
  await expect(ui.title).toHaveText("Porto");
  await expect(link(dock, "Porto")).toHaveAttribute("aria-current", "page");
  await link(dock, "Porto").hover();
  await button(dock.getByRole("listitem").filter({ hasText: "Porto" }), /^Rename/).click();
  await dock.getByRole("textbox", { name: "Chat name" }).fill("Braga");
  await page.keyboard.press("Enter");
  await expect(ui.title).toHaveText("Braga");
  await link(dock, "Lisbon").click();
  await ui.expectText("Trams");
  await expect(dock.getByRole("listitem")).toHaveText(["Braga", "Lisbon"]);
  await audit(page);

  await link(dock, "Settings").click();
  await expect(ui.title).toHaveText("Settings");
  await ui.reload();
  await expect(link(dock, "Braga")).toBeVisible();
  expect((await box(page.getByRole("main"))).x).toBeGreaterThanOrEqual((await box(dock)).width);
  await page.setViewportSize({ width: 1024, height: 800 });
  await expect(dock).toBeHidden();
  await ui.openDrawer();
  await page.keyboard.press("Escape");
  await page.setViewportSize({ width: 1440, height: 800 });
  await expect(dock).toBeVisible();
  await button(page, "Chats").click();
  await expect(dock).toBeHidden();
});

test("closed panes and the side tab outlast a reload and a branch", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith("Trams");
  model.reply("Noted.");
  await api.turn(chat, "Look");
  await ui.open(`/c/${chat}`);
  await ui.showInSide("Data");
  await button(page, "Canvas pane").click();
  await ui.reload();
  await expect(ui.data).toBeVisible();
  await expect(ui.canvas).toBeHidden();
  await button(ui.reply, "Branch from here").click();
  await expect.poll(() => chatOf(page)).not.toBe(chat);
  await expect(ui.data).toBeVisible();
  await expect(ui.canvas).toBeHidden();

  // What is asked for by its address opens its pane.
  const id = await api.createArtifact(chat, "markdown", "Notes", { content: "Hello" });
  await ui.open(`/c/${chat}?artifact=${id}`);
  await expect(ui.panel).toBeVisible();
});

test("a step's Show scrolls to its change, also after typing above it", async ({ page, ui, api, model }) => {
  model.reply(editDocument(["river", "harbour"])).reply("Done.");
  await ui.open(`/c/${await api.createChatWith(DIARY)}`);
  await ui.ask("Move the meal");
  await ui.goToEndOfLine(1);
  await page.keyboard.type(" of a long summer");
  await button(page, "Canvas pane").click();
  await button(ui.reply, "Show the text").click();
  await expectRevealed(page, /harbou/);
});

test("a markdown artifact takes a picture, and downloads as a document does", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "markdown", "Notes", { content: "# Notes\n\nBring a map." });
  const editor = ui.panel.getByRole("textbox", { name: "Artifact text" });
  await ui.open(`/c/${chat}?artifact=${id}`);
  await button(ui.panel, "Edit").click();
  await editor.press("ControlOrMeta+End");
  await paste(editor, {}, { "map.png": PIXEL });
  await expect(editor.locator("img[src]")).toHaveJSProperty("naturalWidth", 1);
  await audit(page);
  await button(ui.panel, "Markdown source").click();
  await expect(editor).toContainText(/# Notes.*!\[\]\(file:\d+\)/);
  await button(ui.panel, /^Save/).click();
  await expect(ui.version).toHaveValue("2");
  await expect(ui.panel.locator(".reading img")).toHaveJSProperty("naturalWidth", 1);

  await button(ui.panel, "Download").click();
  const menu = ui.panel.getByRole("group", { name: "Download as" });
  await expect(menu.getByRole("link")).toHaveText(["Word", "Markdown", "Web page", "Print or PDF"]);
  const [download] = await Promise.all([page.waitForEvent("download"), link(menu, "Word").click()]);
  expect(download.suggestedFilename()).toMatch(/^Notes.*\.docx$/);
});
