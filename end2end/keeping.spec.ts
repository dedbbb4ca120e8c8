// Typing is kept through a reload, an upgrade, a full server and a part of the page that does not load.
import { expect, gate, signUp, test, TRIP } from "./support/fixtures";
import { button, chatOf } from "./support/screen";

/** Runs in the page. */
function fillStorage(): void {
  for (let size = 1 << 22; size >= 1; size /= 2) {
    try {
      localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
    } catch {
      // Half as much may still fit.
    }
  }
}

test("an unsent message survives a reload, in its own chat alone", async ({ page, ui, api, model }) => {
  const other = await api.createChat();
  await ui.open("/");
  await ui.composer.fill("Half a thought");
  await ui.reload();
  await expect(ui.composer).toHaveValue("Half a thought");

  await ui.replaceText("This gives the chat its address");
  const chat = await chatOf(page);
  await expect(ui.saveState).toHaveText("Saved");
  for (const [path, text] of [["/", ""], [`/c/${other}`, ""], [`/c/${chat}`, "Half a thought"]]) {
    await ui.open(path);
    await expect(ui.composer).toHaveValue(text);
  }
  model.reply("Go on.");
  await ui.ask("A whole thought");
  await ui.reload();
  await expect(ui.composer).toHaveValue("");
});

for (const which of ["a new", "an older"]) {
  test(`a message that was sent as ${which} chat was left does not come back as unsent`, async ({ page, ui, api, model }) => {
    const answer = gate();
    await ui.open(which === "a new" ? "/" : `/c/${await api.createChat()}`);
    await page.route("**/send_message", async (route) => {
      await route.fetch();
      await answer.pass();
    });
    model.reply("Heard.");
    await ui.composer.fill("On its way");
    await ui.composer.press("Enter");
    await answer.reached;
    await ui.composer.pressSequentially(" And more");
    await ui.reload();
    await expect(ui.questions).toHaveText(["On its way"]);
    await expect(ui.composer).toHaveValue("And more");

    await ui.composer.fill("On its way");
    await ui.reload();
    await expect(ui.composer).toHaveValue("On its way");
    answer.release();
  });
}

test("a tab that is open across an upgrade reloads with its typing", async ({ page, ui, api, app, browserConsole }) => {
  browserConsole.allowServerAway();
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await expect(ui.editor).toBeVisible();
  await app.stop();
  await ui.composer.fill("Not sent yet");
  await ui.replaceText("Not saved yet");
  await expect(ui.saveState).toHaveText("Not saved");

  // The one thing that differs when a new version comes up.
  await page.route("**/healthz", (route) => route.fulfill({ headers: { "tandem-build": "next" } }), { times: 1 });
  await Promise.all([page.waitForEvent("load", { timeout: 30_000 }), app.start()]);
  await expect(ui.composer).toHaveValue("Not sent yet");
  await ui.expectText("Not saved yet");
  await api.expectDocument(chat, "Not saved yet");
});

test("a message that finds the server full stays in the composer", async ({ context, ui, launch, model, browserConsole }) => {
  browserConsole.allowFailedRequest(/429/);
  const app = await launch({ TANDEM_MAX_USER_TURNS: "1" });
  await signUp(context, app);
  const first = gate();
  model.reply(first, "One.");
  await ui.open(app.url);
  await ui.send("First");
  await ui.open(app.url);
  await ui.composer.fill("Second");
  await ui.composer.press("Enter");
  await expect(ui.chat.getByRole("alert")).toContainText("You have 1 turn running");
  await expect(ui.composer).toHaveValue("Second");
  first.release();
});

test("a chat opens without the second wasm file, and says so if that cannot be had", { tag: "@bundle" }, async ({ page, ui, api, browserConsole }) => {
  browserConsole.allow(/split_rest|fetch/);
  let asked = 0;
  await page.route("**/split_rest.wasm", (route) => (asked++, route.abort()));
  await ui.open(`/c/${await api.createChatWith("Some text", "Listed")}`);
  await expect(ui.editor).toBeVisible();
  expect(asked).toBe(0);

  await ui.openDrawer();
  await expect(ui.drawer.getByRole("alert")).toContainText("could not be loaded");
  await page.unroute("**/split_rest.wasm");
  await button(ui.drawer, "Try again").click();
  await expect(ui.drawer.getByRole("link", { name: "Listed" })).toBeVisible();
});

test("the next user of a browser does not get the last one's unsent message", async ({ context, ui, app }) => {
  await ui.open("/");
  await ui.composer.fill("Private");
  await signUp(context, app);
  await ui.reload();
  await expect(ui.composer).toBeFocused();
  await expect(ui.composer).toHaveValue("");
});

test("typing that neither the server nor the browser can keep says so, and is saved later", async ({ page, context, ui, api, browserConsole }) => {
  browserConsole.allowOffline();
  const chat = await api.createChatWith("Bring");
  await ui.open(`/c/${chat}`);
  await Promise.all([page.waitForResponse(/split_rest/).then((rest) => rest.finished()), ui.goToEndOfLine(1)]);
  await page.evaluate(fillStorage);
  await context.setOffline(true);
  await page.keyboard.type(" boots");
  await expect(ui.saveState).toHaveText("Not saved");
  await expect(ui.document.getByRole("alert")).toContainText("The browser has no room to keep it");
  await context.setOffline(false);
  await api.expectDocument(chat, "Bring boots");
  await expect(ui.document.getByRole("alert")).toBeHidden();
});

test("typing that an earlier release left in the browser is saved, and merged with what came since", async ({ page, ui, api }) => {
  const chat = await api.createChatWith(TRIP);
  await api.writeDocument(chat, TRIP.replace("eight", "nine"));
  const left = { text: TRIP.replace("Monday.", "Monday. Pack light."), base: { Revision: 1 }, unanswered: null };
  await ui.open("/");
  await page.evaluate(([key, value]) => localStorage.setItem(key, value), [`tandem.unsaved.${chat}.1`, JSON.stringify(left)]);
  await ui.open(`/c/${chat}`);
  const both = left.text.replace("eight", "nine");
  await ui.expectText(both);
  await api.expectDocument(chat, both);
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("tandem.unsaved.")))).toEqual([]);
});

test("an unsent message outlasts one that another tab sends", async ({ page, ui, api, model, openTab }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await ui.composer.fill("A long thought");
  await expect.poll(() => page.evaluate(() => Object.values(localStorage))).toContain("A long thought");
  model.reply("Yes.");
  await (await openTab(`/c/${chat}`)).ui.ask("A quick one");
  await page.getByRole("link", { name: "New chat", exact: true }).click();
  await expect(ui.composer).toHaveValue("");
  await page.goBack();
  await expect(ui.composer).toHaveValue("A long thought");
});
