// The artifact panel: versions, its header's actions, and where it sits.
import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { expect, lines, SALES, test, toolCall } from "./support/fixtures";
import { box, button, expectWidth, link, type Screen } from "./support/screen";

const source = (content: string) => ({ content, language: "python" });

/** Types in `rate.py` and presses Back. Gives its editor. */
async function leaveAnEdit(page: Page, ui: Screen): Promise<Locator> {
  const editor = ui.panel.getByRole("textbox", { name: "Artifact text" });
  await ui.tab("rate.py").click();
  await button(ui.panel, "Edit").click();
  await editor.fill("rate = 2");
  await page.goBack();
  await expect(ui.panel).toBeHidden();
  return editor;
}

test("an edit is a new version, and an earlier one can be picked and restored", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "rate.py", source("rate = 1"));
  const code = ui.panel.getByRole("code");
  await ui.open(`/c/${chat}?artifact=${id}`);
  await button(ui.panel, "Edit").click();
  await ui.panel.getByRole("textbox", { name: "Artifact text" }).fill("rate = 2");
  await button(ui.panel, "Close").click();
  await ui.confirm("Discard your edit?", "Cancel");
  await button(ui.panel, "Save version").click();
  await expect(code).toHaveText("rate = 2");
  await expect(ui.version).toHaveValue("2");

  await ui.version.selectOption("1");
  await expect(code).toHaveText("rate = 1");
  await expect(page).toHaveURL(`/c/${chat}?artifact=${id}&version=1`);
  await ui.reload();
  await expect(ui.panel).toContainText("This is version 1 of 2.");
  await button(ui.panel, "Restore").click();
  await expect(ui.version).toHaveValue("3");
  await expect(ui.version.getByRole("option")).toHaveCount(3);
  await expect(code).toHaveText("rate = 1");
});

test("an edit of a version that has been overtaken is merged with the newer one", async ({ ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "rate.py", source("rate = 1\nfee = 1\ntax = 1"));
  const editor = ui.panel.getByRole("textbox", { name: "Artifact text" });
  await ui.open(`/c/${chat}?artifact=${id}`);
  await button(ui.panel, "Edit").click();
  await editor.fill("rate = 2\nfee = 1\ntax = 1");
  await api.addVersion(id, source("rate = 1\nfee = 1\ntax = 3"));
  await expect(ui.panel).toContainText("Saving merges it with version 2.");

  await button(ui.panel, "Save version").click();
  await expect(ui.version).toHaveValue("3");
  await expect(ui.panel.getByRole("code").locator(".line")).toHaveText(["rate = 2", "fee = 1", "tax = 3"]);
});

test("where an edit and a newer version change the same line, the edit stands and the user is told", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "rate.py", source("rate = 1"));
  await ui.open(`/c/${chat}?artifact=${id}`);
  await button(ui.panel, "Edit").click();
  await ui.panel.getByRole("textbox", { name: "Artifact text" }).fill("mine = 1");
  await api.addVersion(id, source("theirs = 1"));
  await expect(ui.version.getByRole("option")).toHaveCount(2);

  await button(ui.panel, "Save version").click();
  await expect(page.getByText("merged with version 2. In 1 place that both changed, yours stands.")).toBeVisible();
  await expect(ui.version).toHaveValue("3");
  await expect(ui.panel.getByRole("code")).toHaveText("mine = 1");
  await ui.version.selectOption("2");
  await expect(ui.panel.getByRole("code")).toHaveText("theirs = 1");
});

test("changing one colour in 600 lines is a one-line diff, and any two versions compare", async ({ ui, api, model }) => {
  const css = lines(600, (number) => `.row-${number} { color: ${number === 300 ? "teal" : "black"}; }`);
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "rows.css", { content: css, language: "css" });
  const recolour = (find: string, replace: string) => toolCall("edit_artifact", { artifact_id: id, edits: [{ find, replace }] });
  model.reply(recolour("teal", "coral")).reply(recolour("coral", "gold")).reply("Changed.");
  await api.turn(chat, "Try coral, then gold");

  await ui.open(`/c/${chat}?artifact=${id}`);
  await button(ui.panel, "Compare versions").click();
  const diff = ui.panel.getByRole("table", { name: "1 added, 1 removed" });
  await expect(diff.getByRole("deletion")).toHaveText([".row-300 { color: coral; }"]);
  await expect(diff.getByRole("insertion")).toHaveText([".row-300 { color: gold; }"]);
  await expect(diff.getByRole("row")).toHaveCount(8);

  await ui.panel.getByRole("combobox", { name: "From version" }).selectOption("1");
  await expect(diff.getByRole("deletion")).toHaveText([".row-300 { color: teal; }"]);
  await ui.panel.getByRole("combobox", { name: "To version" }).selectOption("1");
  await expect(ui.panel).toContainText("No differences");
});

test("code is numbered, and can be renamed, copied and downloaded", async ({ page, ui, api }) => {
  const content = "interface Rate {\n\tvalue: number;\n}\n";
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "Draft", { content, language: "typescript" });
  await ui.open(`/c/${chat}?artifact=${id}`);
  await expect(ui.panel).toContainText("Code · TypeScript");
  const gutters = await ui.panel.getByRole("code").evaluate((code) => [...code.querySelectorAll(".line")].map((line) => getComputedStyle(line, "::before").content));
  expect(gutters).toEqual(Array(3).fill(expect.stringContaining("counter(")));

  await button(ui.panel, "Draft").click();
  await ui.panel.getByRole("textbox", { name: "Artifact title" }).fill("Q3/Umsätze");
  await page.keyboard.press("Enter");
  await expect(ui.panelTitle).toHaveText("Q3/Umsätze");
  await ui.showInSide("Artifacts");
  await expect(ui.index.getByRole("listitem")).toContainText("Q3/Umsätze");

  await button(ui.panel, "Copy").click();
  await ui.expectCopied(content);
  const [download] = await Promise.all([page.waitForEvent("download"), link(ui.panel, "Download").click()]);
  expect(download.suggestedFilename()).toBe(`Q3-Umsätze-${id}.ts`);
  expect(await readFile(await download.path(), "utf8")).toBe(content);
});

test("Escape leaves full screen, then closes the panel and gives the focus back", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await api.createArtifact(chat, "pie_chart", "Shares", { title: "Shares", data: SALES });
  const opener = button(ui.index, /Shares/);
  await ui.open(`/c/${chat}`);
  await ui.showInSide("Artifacts");
  await opener.press("Enter");
  await expect(ui.panel).toBeFocused();
  const { width } = await box(ui.panel);

  await button(ui.panel, "Full screen").click();
  await expect.poll(() => box(ui.panel)).toEqual({ x: 0, y: 0, width: 1440, height: 900 });
  await page.keyboard.press("Escape");
  await expectWidth(ui.panel, width);
  await page.keyboard.press("Escape");
  await expect(ui.panel).toBeHidden();
  await expect(opener).toBeFocused();
});

test("where there is no canvas, the panel slides in from the right", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await api.createArtifact(chat, "markdown", "Notes", { content: "Hello" });

  async function expectAtRight(screenWidth: number, panelWidth: number): Promise<void> {
    await page.setViewportSize({ width: screenWidth, height: 900 });
    // Its border may take a pixel.
    await expect(async () => {
      const { x, width } = await box(ui.panel);
      expect(Math.abs(width - panelWidth), `width at ${screenWidth}`).toBeLessThanOrEqual(1);
      expect(x + width).toBeCloseTo(screenWidth, 0);
    }).toPass({ timeout: 10_000 });
  }

  await ui.open(`/c/${chat}`);
  await button(page, "Canvas pane").click();
  await ui.showInSide("Artifacts");
  await button(ui.index, /Notes/).click();
  await expectAtRight(1440, 648);

  await ui.open("/artifacts");
  await button(page, "Notes").click();
  await expectAtRight(1440, 648);
  await expectAtRight(1920, 720);
  await expectAtRight(900, 900);
  await page.keyboard.press("Escape");
  await expect(ui.panel).toBeHidden();
  await expect(button(page, "Notes")).toBeFocused();
});

test("an unsaved edit outlasts the browser's Back, and resumes when its artifact is opened", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await api.createArtifact(chat, "code", "rate.py", source("rate = 1"));
  await ui.open(`/c/${chat}`);
  const editor = await leaveAnEdit(page, ui);

  await ui.tab("rate.py").click();
  await expect(ui.panel).toContainText("Resumed your unsaved edit of version 1");
  await expect(editor).toHaveText("rate = 2");
  await button(ui.panel, "Save version").click();
  await expect(ui.panel.getByRole("code")).toHaveText("rate = 2");
});

test("an edit that a link cut short is resumed, merged with the model's next version", async ({ page, ui, api, model }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "rate.py", source("rate = 1\nfee = 1\ntax = 1"));
  const editor = ui.panel.getByRole("textbox", { name: "Artifact text" });
  model.reply(toolCall("edit_artifact", { artifact_id: id, edits: [{ find: "tax = 1", replace: "tax = 3" }] })).reply("The tax is 3 now.");
  await ui.open(`/c/${chat}?artifact=${id}`);
  await button(ui.panel, "Edit").click();
  await editor.fill("rate = 2\nfee = 1\ntax = 1");
  await ui.ask("Raise the tax");
  await expect(editor).toContainText("rate = 2");
  await link(page, "New chat").click();
  await expect(ui.panel).toBeHidden();
  await expect(page).toHaveURL("/");

  await page.goBack();
  await expect(ui.panel).toContainText("Resumed your unsaved edit, merged with version 2");
  await button(ui.panel, "Save version").click();
  await expect(ui.version).toHaveValue("3");
  await ui.reload();
  await expect(ui.panel.getByRole("code").locator(".line")).toHaveText(["rate = 2", "fee = 1", "tax = 3"]);
  await expect(editor).toBeHidden();
});

test("the lines of a long listing are numbered to its end", async ({ page, context, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "Long", { content: `${"line\n".repeat(176)}last\n` });
  await ui.open(`/c/${chat}?artifact=${id}`);
  await ui.panel.getByText("last", { exact: true }).scrollIntoViewIfNeeded();
  // Only the browser's own snapshot has the text that a counter makes.
  const session = await context.newCDPSession(page);
  await expect.poll(async () => (await session.send("DOMSnapshot.captureSnapshot", { computedStyles: [] })).strings).toContain("177");
});

test("closing a chart's controls leaves another artifact's edit alone", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await api.createArtifact(chat, "code", "rate.py", source("rate = 1"));
  await api.createArtifact(chat, "bar_chart", "Sales", { data: [{ name: "North", Tea: 1 }], series: ["Tea"] });
  await ui.open(`/c/${chat}`);
  const editor = await leaveAnEdit(page, ui);
  await ui.tab("Sales").click();
  await button(ui.panel, "Edit").click();
  await button(ui.panel, "Close").click();
  await expect(ui.panel).toBeHidden();
  await ui.tab("rate.py").click();
  await expect(editor).toHaveText("rate = 2");
});
