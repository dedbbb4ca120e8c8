// A rename or a delete reaches every tab that has the chat open.
import { expect, fence, python, test } from "./support/fixtures";
import { actOn, button, link } from "./support/screen";

test("an artifact is renamed and deleted from the gallery, and stays so in a regenerated chat", async ({ ui, api, model, openTab }) => {
  const chat = await api.createChat();
  model.reply(fence("python rates.py", python("rate"))).reply("Yes.").reply("Certainly.");
  await api.turn(chat, "Work out the rates");
  await api.turn(chat, "Is it right?");
  await ui.open(`/c/${chat}`);
  await actOn(ui.reply, "Regenerate");
  await expect(ui.answer).toHaveText("Certainly.");
  await ui.tab("rates.py").click();

  const gallery = await openTab("/artifacts?view=list");
  await button(gallery.page, "rates.py").click();
  await button(gallery.ui.panel, "rates.py").click();
  await gallery.ui.panel.getByRole("textbox", { name: "Artifact title" }).fill("Tariffs");
  await gallery.page.keyboard.press("Enter");
  async function expectRenamed(): Promise<void> {
    await expect(ui.panelTitle).toHaveText("Tariffs");
    await expect(ui.switcher.getByRole("button")).toHaveText(["Document", "Tariffs"]);
    await expect(button(ui.replies.first(), /Tariffs/)).toBeVisible();
  }
  await expectRenamed();
  await ui.reload();
  await expectRenamed();

  await button(gallery.ui.panel, "Close").click();
  await button(gallery.page, "Delete Tariffs").click();
  await gallery.ui.confirm("Delete this artifact?", "Delete");
  await expect(ui.panel).toBeHidden();
  await expect(ui.tab("Tariffs")).toBeHidden();
  await button(ui.chat, "Previous take").click();
  await expect(ui.answer).toHaveText("Yes.");
  await ui.reload();
  await ui.showInSide("Artifacts");
  await expect(ui.index).toBeVisible();
  await expect(ui.index.getByRole("listitem")).toHaveCount(0);
});

test("a chat takes its new name in another tab, and says there that it has been deleted", async ({ page, ui, api, openTab, browserConsole }) => {
  browserConsole.allowFailedRequest(/404/);
  const chat = await api.createChatWith("Some text", "Trip");
  await ui.open(`/c/${chat}`);
  const other = await openTab("/");
  await other.ui.openDrawer();
  await link(other.ui.drawer, "Trip").hover();
  await button(other.ui.drawer, "Rename Trip").click();
  await other.ui.drawer.getByRole("textbox", { name: "Chat name" }).fill("Lisbon");
  await other.page.keyboard.press("Enter");
  await expect(ui.title).toHaveText("Lisbon");
  await expect(page).toHaveTitle("Lisbon · Tandem");

  await link(other.ui.drawer, "Lisbon").hover();
  await button(other.ui.drawer, "Delete Lisbon").click();
  await other.ui.confirm("Delete this chat?", "Delete");
  await expect(page.getByRole("banner").getByRole("status")).toHaveText("This chat has been deleted");
  await expect(page.getByRole("alert").filter({ hasText: "Nothing that you change here is saved" })).toBeVisible();
  await ui.editor.press("ControlOrMeta+End");
  await page.keyboard.type(" and more");
  await expect(ui.saveState).toHaveText("Not saved");
  await ui.expectText("Some text and more");
});
