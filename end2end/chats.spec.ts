// The list of chats, and moving between them.
import { expect, test } from "./support/fixtures";
import { button, link, type Screen } from "./support/screen";

const listed = (ui: Screen) => ui.drawer.getByRole("listitem");

async function act(ui: Screen, verb: string, title: string): Promise<void> {
  await link(ui.drawer, title).hover();
  await button(ui.drawer, `${verb} ${title}`).click();
}

test("a chat is started, named by its first message, renamed and deleted", async ({ page, ui, model }) => {
  model.reply("Go in May.").reply("Use rye.");
  await ui.open("/");
  await ui.ask("Plan a trip");
  await link(page, "New chat").click();
  await expect(ui.questions).toHaveCount(0);
  await ui.ask("Bake bread");
  await ui.openDrawer();
  await expect(listed(ui)).toHaveText(["Bake bread", "Plan a trip"]);

  await act(ui, "Rename", "Bake bread");
  await ui.drawer.getByRole("textbox", { name: "Chat name" }).fill("Sourdough");
  await page.keyboard.press("Enter");
  await expect(listed(ui)).toHaveText(["Sourdough", "Plan a trip"]);
  await expect(page).toHaveTitle("Sourdough · Tandem");

  await act(ui, "Delete", "Plan a trip");
  await ui.confirm("Delete this chat?", "Cancel");
  await act(ui, "Delete", "Sourdough");
  await ui.confirm("Delete this chat?", "Delete");
  await expect(page).toHaveURL("/");
  await ui.reload();
  await ui.openDrawer();
  await expect(listed(ui)).toHaveText(["Plan a trip"]);
});

test("focus stays in the list when a row is renamed or deleted, and a branch is marked", async ({ page, ui, api }) => {
  const first = await api.createChat("First");
  await api.createChat("Second");
  await expect(await page.request.post(`/api/app/threads/${first}/branch`, { data: { turn_index: 0 } })).toBeOK();
  await ui.open("/");
  await ui.openDrawer();
  await expect(listed(ui).filter({ has: page.locator("a > .icon") })).toHaveText(["First (branch)"]);

  await button(ui.drawer, "Rename Second").press("Enter");
  await ui.drawer.getByRole("textbox", { name: "Chat name" }).fill("Middle");
  await page.keyboard.press("Enter");
  await expect(link(ui.drawer, "Middle")).toBeFocused();
  await button(ui.drawer, "Delete Middle").press("Enter");
  await ui.confirm("Delete this chat?", "Delete");
  await expect(link(ui.drawer, "First")).toBeFocused();
});

test("chats are found by their title and by their text", async ({ ui, api, model }) => {
  model.reply("Try the funicular.");
  await api.turn(await api.createChat("Lisbon"), "What is there to do?");
  await api.createChat("Sourdough");
  await ui.open("/");
  await ui.openDrawer();
  const search = ui.drawer.getByRole("searchbox", { name: "Search chats" });
  await search.fill("sourd");
  await expect(listed(ui)).toHaveText(["Sourdough"]);
  await search.fill("zeppelin");
  await expect(ui.drawer).toContainText("No chats match");
  await search.fill("funicular");
  await expect(listed(ui)).toHaveText(["Lisbon"]);

  await link(ui.drawer, "Lisbon").click();
  await expect(ui.drawer).toBeHidden();
  await expect(ui.answer).toHaveText("Try the funicular.");
});

test("pinned chats come first, and the rest are grouped by date", async ({ page, ui, api }) => {
  await api.createChat("Older");
  const created = await api.lastActive(await api.createChat("Newer"));
  const group = (name: string) => ui.drawer.getByRole("list", { name }).getByRole("listitem");
  await page.clock.setFixedTime(created);
  await ui.open("/");
  await ui.openDrawer();
  await act(ui, "Pin", "Older");
  await expect(ui.drawer.getByRole("heading")).toHaveText(["Pinned", "Today"]);

  for (const [days, name] of [[1, "Yesterday"], [5, "Previous 7 days"], [20, "Previous 30 days"]] as const) {
    await button(ui.drawer, "Close").click();
    await page.clock.setFixedTime(created.getTime() + days * 86_400_000);
    await ui.openDrawer();
    await expect(group(name)).toHaveText(["Newer"]);
    await expect(group("Pinned")).toHaveText(["Older"]);
  }

  await act(ui, "Unpin", "Older");
  await expect(group("Pinned")).toHaveCount(0);
  await expect(listed(ui)).toHaveText(["Newer", "Older"]);
});

test("back and forward step through chats and artifacts", async ({ page, ui, api }) => {
  const [first, second] = [await api.createChat("First"), await api.createChat("Second")];
  await api.writeDocument(first, "Text of the first");
  await api.writeDocument(second, "Text of the second");
  const notes = await api.createArtifact(first, "markdown", "Notes", { content: "Hello" });
  await ui.open(`/c/${first}`);
  await ui.tab("Notes").click();
  await expect(page).toHaveURL(`/c/${first}?artifact=${notes}`);
  await ui.openDrawer();
  await link(ui.drawer, "Second").click();
  await expect(ui.editor).toHaveText("Text of the second");

  await page.goBack();
  await expect(ui.panelTitle).toHaveText("Notes");
  await expect(ui.title).toHaveText("First");
  await page.goBack();
  await expect(ui.editor).toHaveText("Text of the first");
  await page.goForward();
  await expect(ui.panelTitle).toHaveText("Notes");
  await page.goForward();
  await expect(ui.editor).toHaveText("Text of the second");
  await expect(page).toHaveURL(`/c/${second}`);
});
