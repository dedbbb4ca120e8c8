// The live document: saving, reading, and not losing what was typed.
import { expect, gate, test } from "./support/fixtures";
import { button } from "./support/screen";

test("typing is saved by itself, and the Read view renders it", async ({ page, ui }) => {
  await ui.open("/");
  await ui.editor.pressSequentially("# Packing\nBring **boots**");
  await expect(page).toHaveURL(/\/c\//);
  // The chat got its URL under the cursor, which must still be there.
  await page.keyboard.type(" and socks");
  await expect(ui.saveState).toHaveText("Saving…");
  await expect(ui.saveState).toHaveText("Saved");

  await ui.reload();
  await button(ui.document, "Read").click();
  await expect(ui.document.getByRole("heading", { level: 1 })).toHaveText("Packing");
  await expect(ui.document.getByRole("paragraph")).toHaveText("Bring boots and socks");
  await expect(ui.editor).toBeHidden();
  await button(ui.document, "Copy document").click();
  await ui.expectCopied("# Packing\nBring **boots** and socks");
});

test("the model reads what was typed just before the message", async ({ page, ui, model }) => {
  model.reply("Noted.");
  await page.clock.install();
  await ui.open("/");
  await expect(ui.editor).toBeVisible();
  // With timers stopped, autosave cannot be what delivers the text.
  await page.clock.pauseAt(Date.now() + 60_000);
  await ui.editor.fill("budget is 731");
  await ui.composer.fill("What is the budget?");
  await ui.composer.press("Enter");
  await expect.poll(() => model.requests[0]?.prompt).toContain("budget is 731");
});

test("a second writer's save appears, and one that crosses typing asks which to keep", async ({ page, ui, api, browserConsole }) => {
  browserConsole.allowFailedRequest(/409 .*\/save_document/);
  const chat = await api.createChat();
  const banner = ui.document.getByRole("alert");
  await ui.open(`/c/${chat}`);
  await api.writeDocument(chat, "Their start");
  await expect(ui.editor).toHaveText("Their start");

  async function cross(mine: string, theirs: string): Promise<void> {
    const overtaken = gate();
    await page.route("**/save_document", (route) => overtaken.pass().then(() => route.continue()));
    await ui.editor.fill(mine);
    await overtaken.reached;
    await api.writeDocument(chat, theirs);
    overtaken.release();
    await expect(banner).toContainText("changed elsewhere");
    await expect(ui.saveState).toHaveText("Not saved");
    await expect(ui.editor).toHaveText(mine);
    expect(await api.documentText(chat)).toBe(theirs);
  }

  await cross("My first", "Their first");
  await button(banner, "Keep mine").click();
  await expect(ui.saveState).toHaveText("Saved");
  expect(await api.documentText(chat)).toBe("My first");

  await cross("My second", "Their second");
  await button(banner, "Use theirs").click();
  await expect(ui.editor).toHaveText("Their second");
  await expect(ui.saveState).toHaveText("Saved");
  await expect(banner).toBeHidden();
});

test("typing is kept while the server is down, also when the page is left", async ({ page, ui, api, app, browserConsole }) => {
  browserConsole.allowServerAway();
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await expect(ui.editor).toBeVisible();

  async function typeWhileDown(text: string): Promise<void> {
    await app.stop();
    await ui.editor.fill(text);
    await expect(ui.saveState).toHaveText("Not saved");
    await expect(ui.document.getByRole("alert")).toContainText("cannot be reached");
  }

  await typeWhileDown("Typed offline");
  await app.start();
  await expect(ui.saveState).toHaveText("Saved");
  expect(await api.documentText(chat)).toBe("Typed offline");

  await typeWhileDown("Typed before leaving");
  await page.goto("about:blank");
  await app.start();
  await ui.open(`/c/${chat}`);
  await expect(ui.editor).toHaveText("Typed before leaving");
  await expect.poll(() => api.documentText(chat)).toBe("Typed before leaving");
});
