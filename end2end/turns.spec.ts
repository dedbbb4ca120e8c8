// Sending a message, and a turn that is reloaded, stopped or failed.
import { disconnect, expect, gate, hang, httpError, test } from "./support/fixtures";
import { button } from "./support/screen";

test("Enter sends, except with Shift or during an IME composition", async ({ page, context, ui, model }) => {
  model.reply("Understood.");
  await ui.open("/");
  await expect(ui.composer).toBeFocused();
  await page.keyboard.type("First line");
  await page.keyboard.press("Shift+Enter");

  const input = await context.newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await input.send("Input.insertText", { text: "日本" });
  await expect(ui.composer).toHaveValue("First line\n日本");

  await page.keyboard.press("Enter");
  await ui.turnEnded();
  expect(await ui.questions.getByRole("paragraph").allInnerTexts()).toEqual(["First line\n日本"]);
  await expect(ui.composer).toHaveValue("");
});

test("a reply goes on through a reload, with nothing repeated or skipped", async ({ ui, model }) => {
  const numbers = Array.from({ length: 200 }, (_, index) => `${index + 1} `);
  const upTo = (last: number) => numbers.slice(0, last).join("");
  const [at80, at140] = [gate(), gate()];
  model.reply(...numbers.slice(0, 80), at80, ...numbers.slice(80, 140), at140, ...numbers.slice(140));
  await ui.open("/");
  await ui.send("Count to 200");
  await expect(ui.answer).toHaveText(upTo(80));

  // Released first, so that these numbers arrive while the page is loading.
  at80.release();
  await ui.reload();
  await expect(ui.answer).toHaveText(upTo(140));
  await expect(button(ui.chat, "Stop")).toBeVisible();
  at140.release();
  await ui.turnEnded();
  await expect(ui.answers).toHaveText([upTo(200)]);
  expect(model.requests).toHaveLength(1);
});

test("Stop ends the turn, keeps the partial reply and frees the chat", async ({ ui, model }) => {
  model.reply("Once upon a time", hang()).reply("A new tale.");
  await ui.open("/");
  await ui.send("Tell a story");
  await expect(ui.answer).toHaveText("Once upon a time");
  await button(ui.chat, "Stop").click();
  await expect(ui.reply).toContainText(/Once upon a time\s*Stopped/);
  await expect.poll(() => model.requests[0].aborted).toBe(true);

  await ui.reload();
  await ui.ask("Another");
  await expect(ui.answers).toHaveText([/Once upon a time\s*Stopped/, "A new tale."]);
});

test("a model that is down, refusing or cut off is named as the cause, and Retry works", async ({ ui, model }) => {
  const cause = ui.reply.getByRole("alert");
  const retry = button(ui.chat, "Retry");
  await ui.open("/");
  await model.whileDown(async () => {
    await ui.send("Summarise the quarter");
    await expect(cause).toContainText(/The model server at http:\/\/127\.0\.0\.1:\d+ could not be reached/);
  });

  model.reply(httpError(401, "Incorrect key provided"));
  await retry.click();
  await expect(cause).toContainText(/refused the API key.*Incorrect key provided/);

  model.reply("Sales were", disconnect());
  await retry.click();
  await expect(cause).toContainText(/(dropped|closed) the connection/);
  await expect(ui.reply).toContainText("Sales were");

  model.reply("Sales were up.");
  await ui.reload();
  await retry.click();
  await expect(ui.answer).toHaveText("Sales were up.");
  await expect(retry).toHaveCount(0);
  expect(JSON.stringify(model.requests.at(-1)?.body.messages.at(-1))).toContain("Summarise the quarter");
});

test("a message stays in the composer while the server is away", async ({ page, ui, api, app, model, browserConsole }) => {
  browserConsole.allowServerAway();
  model.reply("Got it.");
  await ui.open(`/c/${await api.createChat()}`);
  await expect(ui.editor).toBeVisible();
  await app.stop();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await ui.composer.fill("Do not lose this");
  await button(ui.chat, "Send").click();
  await expect(ui.chat.getByRole("alert")).toContainText("cannot be reached");
  await expect(ui.composer).toHaveValue("Do not lose this");

  await app.start();
  await expect(page.getByText("Reconnecting…")).toBeHidden();
  await button(ui.chat, "Send").click();
  await expect(ui.answer).toHaveText("Got it.");
  await expect(ui.questions).toHaveText(["Do not lose this"]);
  await expect(ui.chat.getByRole("alert")).toHaveCount(0);
});
