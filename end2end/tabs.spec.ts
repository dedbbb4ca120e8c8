// A rename or a delete reaches every tab that has the chat open, and a change leaves its reader where they were.
import type { Locator, Page } from "@playwright/test";
import { blocks, expect, fence, gate, python, rawToolCall, test } from "./support/fixtures";
import { actOn, button, link } from "./support/screen";

const days = (name: string, count: number) => Array.from({ length: count }, (_, nth) => `${name} ${nth} was spent on stage ${nth * 7} of the path along the coast.`);
const [DIARY, PREFACE] = [days("Day", 120), days("Rehearsal", 40)];

/** Gives the passage that it has scrolled to. */
async function readOn(page: Page, text: Locator): Promise<Locator> {
  const passage = text.getByText(DIARY[70]);
  await text.getByText(DIARY[3]).hover();
  await expect(async () => {
    await page.mouse.wheel(0, 200);
    await expect(passage).toBeInViewport({ timeout: 100 });
  }).toPass({ intervals: [0] });
  await page.mouse.wheel(0, 200);
  await expect(text.getByText(DIARY[74])).toBeInViewport();
  return passage;
}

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

test("the document keeps its place through changes that come while something else is shown", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(blocks(...DIARY));
  await api.createArtifact(chat, "markdown", "Notes", { content: "Hello" });
  await ui.open(`/c/${chat}`);
  const passage = await readOn(page, ui.editor);
  const [json, drafting] = [JSON.stringify({ content: blocks(...PREFACE, ...DIARY) }), gate()];
  model.reply(rawToolCall("update_document", json.slice(0, -100), drafting, json.slice(-100))).reply("Done.");
  await ui.send("Add a preface");
  await expect(ui.draft).toBeVisible();
  drafting.release();
  await expect(ui.review).toBeVisible();
  await expect(passage).toBeInViewport();

  await ui.showInSide("Artifacts");
  await button(ui.index, /^Notes/).click();
  await expect(ui.editor).toBeHidden();
  await api.writeDocument(chat, blocks(...DIARY));
  await expect(page.locator(".review-bar")).toHaveCount(0);
  await ui.tab("Document").click();
  await expect(passage).toBeInViewport();
});

test("a markdown artifact keeps its place when a version adds text above it", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "markdown", "Diary", { content: blocks(...DIARY) });
  await ui.open(`/c/${chat}?artifact=${id}`);
  const passage = await readOn(page, ui.panel);
  await api.addVersion(id, { content: blocks(...PREFACE, ...DIARY) });
  await expect(ui.panel).toContainText(PREFACE[0]);
  await expect(passage).toBeInViewport();
});

test("the view goes with a cursor that was in sight when its paragraph is moved", async ({ ui, api }) => {
  const chat = await api.createChatWith(blocks(...DIARY));
  await ui.open(`/c/${chat}`);
  await ui.goAfter("Day 2 was");
  const moved = blocks(...DIARY.filter((day) => day !== DIARY[2]), DIARY[2]);
  await api.writeDocument(chat, moved);
  await ui.expectMarkdown(moved);
  await expect(ui.editor.getByText(DIARY[2])).toBeInViewport();
});

test("a tab learns that its chat is deleted, though its first look failed", async ({ page, ui, api, browserConsole }) => {
  browserConsole.allowFailedRequest(/404|ERR_FAILED/);
  const chat = await api.createChatWith("Some text");
  await ui.open(`/c/${chat}`);
  await page.route("**/load_thread", (route) => route.abort(), { times: 1 });
  await expect(await page.request.delete(`/api/app/threads/${chat}`, { data: {} })).toBeOK();
  await expect(page.getByRole("banner").getByRole("status")).toHaveText("This chat has been deleted", { timeout: 15_000 });
});
