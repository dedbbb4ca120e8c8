// The command palette and the sheet of shortcuts.
import { expect, test } from "./support/fixtures";
import { button } from "./support/screen";

test("the palette finds chats, artifacts and actions by keys alone", async ({ page, ui, api }) => {
  const trip = await api.createChat("Lisbon trip");
  await api.createArtifact(trip, "code", "packing.py", { content: "socks = 4", language: "python" });
  await api.createChat("Tax return");
  const palette = page.getByRole("dialog", { name: "Commands" });
  async function go(words: string): Promise<void> {
    await page.keyboard.press("ControlOrMeta+k");
    // With no pause: Enter waits for the search.
    await page.keyboard.type(`${words}\n`);
    await expect(palette).toBeHidden();
  }
  await ui.open("/");
  await go("lisb");
  await expect(ui.title).toHaveText("Lisbon trip");
  await go("socks");
  await expect(ui.panelTitle).toHaveText("packing.py");
  await go("edit doc");
  await expect(ui.editor).toBeFocused();
  await go("write");
  await expect(ui.composer).toBeFocused();

  await page.keyboard.press("ControlOrMeta+k");
  await expect(palette.getByRole("option", { name: "Tax return" })).toBeVisible();
  await page.keyboard.press("ArrowUp");
  await expect(palette.getByRole("option", { selected: true })).toContainText("packing.py");
  await page.keyboard.type("zzz");
  await expect(palette.getByRole("status")).toHaveText("Nothing matches. Try other words.");
  await page.keyboard.press("Escape");
  await expect(ui.composer).toBeFocused();

  await go("settings");
  await expect(ui.title).toHaveText("Settings");
  await page.goBack();
  await expect(ui.title).toHaveText("Lisbon trip");
  await page.goForward();
  await expect(ui.title).toHaveText("Settings");
});

test("the sheet lists the shortcuts, and one of them starts a chat", async ({ page, ui, api }) => {
  await ui.open(`/c/${await api.createChat("Old")}`);
  await page.keyboard.press("ControlOrMeta+/");
  const sheet = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await expect(sheet).toContainText("Start a chat");
  await button(sheet, "Close").click();
  await page.keyboard.press("ControlOrMeta+Shift+o");
  await expect(ui.title).toHaveText("New chat");
});

test("a chat that is named by the words comes before newer ones that only contain them", async ({ page, ui, api }) => {
  await api.createChat("Harbour dues");
  for (let nth = 0; nth < 6; nth++) await api.writeDocument(await api.createChat(`Draft ${nth}`), "We left the harbour.");
  await ui.open("/");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("harb\n");
  await expect(ui.title).toHaveText("Harbour dues");
});

test("the palette shows a tab that the comments cover", async ({ page, ui, api }) => {
  await ui.open(`/c/${await api.createChatWith("Some text")}`);
  await ui.more("Comments");
  await expect(ui.brief).toBeHidden();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("show the brief\n");
  await expect(ui.brief).toBeVisible();
});
