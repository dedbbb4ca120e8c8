// The live document: saving, reading, and not losing what was typed.
import { setTimeout as delay } from "node:timers/promises";
import { expect, test, TRIP } from "./support/fixtures";
import { chatOf } from "./support/screen";

test("typing is saved by itself, and is drawn in place", async ({ page, ui }) => {
  await ui.open("/");
  await ui.editor.pressSequentially("# Packing\nBring **boots**");
  await expect(page).toHaveURL(/\/c\//);
  // The chat got its URL under the cursor, which must still be there.
  await page.keyboard.type(" and socks");
  await expect(ui.saveState).toHaveText("Saving…");
  await expect(ui.saveState).toHaveText("Saved");

  await ui.reload();
  const markdown = "# Packing\n\nBring **boots** and socks";
  await expect(ui.editor.locator(".cm-h1")).toHaveText("Packing");
  await ui.expectText("Packing\n\nBring boots and socks");
  await ui.more("Markdown source");
  await ui.expectText(markdown);
  await ui.more("Copy document");
  await ui.expectCopied(markdown);
});

test("the model reads what was typed just before the message", async ({ page, ui, model }) => {
  model.reply("Noted.");
  await page.clock.install();
  await ui.open("/");
  await expect(ui.editor).toBeVisible();
  // With timers stopped, autosave cannot be what delivers the text.
  await page.clock.pauseAt(Date.now() + 60_000);
  await ui.replaceText("budget is 731");
  await ui.composer.fill("What is the budget?");
  await ui.composer.press("Enter");
  await expect.poll(() => model.requests[0]?.prompt).toContain("budget is 731");
});

test("typing is kept while the server is down, also when the page is left", async ({ page, ui, api, app, browserConsole }) => {
  browserConsole.allowServerAway();
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await expect(ui.editor).toBeVisible();

  async function typeWhileDown(text: string): Promise<void> {
    await app.stop();
    await ui.replaceText(text);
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

test("twenty quick edits with slow saves are stored byte for byte", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await page.route("**/save_typing", async (route) => {
    const response = await route.fetch();
    await delay(500);
    await route.fulfill({ response });
  });
  await ui.open(`/c/${chat}`);
  await ui.editor.click();
  let typed = "";
  for (let edit = 1; edit <= 20; edit++) {
    await page.keyboard.type(`é${edit} 😀 xx`, { delay: 15 });
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Enter");
    typed += `é${edit} 😀 x\n\n`;
  }
  await expect(ui.saveState).toHaveText("Saved");
  await ui.reload();
  await ui.expectText(typed);
  expect(await api.documentText(chat)).toBe(typed);
});

test.describe("when saves fail", () => {
  test.beforeEach(({ page, browserConsole }) => {
    browserConsole.allowFailedRequest(/net::ERR_FAILED .*\/(save_typing|create_thread)/);
    page.on("dialog", (leaving) => leaving.accept());
  });

  test("typing outlasts a reload, and is merged with what was saved meanwhile", async ({ page, ui, api }) => {
    const chat = await api.createChatWith(TRIP);
    await page.route("**/save_typing", (route) => route.abort());
    await ui.open(`/c/${chat}`);
    await ui.goToEndOfLine(1);
    await page.keyboard.type(" Pack light.");
    await expect(ui.saveState).toHaveText("Not saved");
    await api.writeDocument(chat, TRIP.replace("eight", "nine"));

    await ui.reload();
    await expect(ui.editor).toContainText("Pack light.");
    await expect(ui.saveState).toHaveText("Not saved");
    await page.unrouteAll();
    await expect(ui.saveState).toHaveText("Saved");
    const both = TRIP.replace("Monday.", "Monday. Pack light.").replace("eight", "nine");
    await ui.expectText(both);
    expect(await api.documentText(chat)).toBe(both);
  });

  test("a save whose answer was lost is not applied twice", async ({ page, ui, api }) => {
    const chat = await api.createChatWith("Bring");
    const loseAnswers = () => page.route("**/save_typing", (route) => route.fetch().then(() => route.abort()));
    await ui.open(`/c/${chat}`);

    for (const [first, second, whole, reload] of [
      [" boots", " and socks", "Bring boots and socks", false],
      [" and a hat", " or two", "Bring boots and socks and a hat or two", true],
    ] as const) {
      await loseAnswers();
      await ui.goToEndOfLine(1);
      await page.keyboard.insertText(first);
      await expect(ui.saveState).toHaveText("Not saved");
      await page.keyboard.type(second);
      if (reload) await ui.reload();
      await page.unrouteAll({ behavior: "wait" });
      await api.expectDocument(chat, whole);
      await expect(ui.saveState).toHaveText("Saved");
      await ui.expectText(whole);
    }
    await expect(ui.document.getByRole("group", { name: "Conflict" })).toBeHidden();
  });

  test("typing in a new chat outlasts a reload, and is saved once", async ({ page, ui, api }) => {
    await page.route("**/create_thread", (route) => route.abort());
    await ui.open("/");
    await ui.editor.pressSequentially("First thoughts");
    await expect(ui.saveState).toHaveText("Not saved");
    await ui.reload();
    await ui.expectText("First thoughts");
    await page.unrouteAll();
    await api.expectDocument(await chatOf(page), "First thoughts");
    await expect(ui.saveState).toHaveText("Saved");

    await ui.open("/");
    await ui.editor.pressSequentially("Second thoughts");
    await api.expectDocument(await chatOf(page), "Second thoughts");
  });
});
