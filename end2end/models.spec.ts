// Adding and picking models, and what the transcript says of them.
import { expect, finish, gate, httpError, NO_MODEL, rawToolCall, reasoning, test, toolCall } from "./support/fixtures";
import { button, chatOf, link, submit } from "./support/screen";

test.describe("on a new server", () => {
  test.use({ signedIn: false });

  test("the first account is led to Settings, adds two models and changes between them", async ({ page, ui, launch, model, user, browserConsole }) => {
    browserConsole.allowFailedRequest(/422 .*\/test_model/);
    const app = await launch(NO_MODEL);
    const form = page.getByRole("form", { name: "Model" });
    await ui.open(app.url);
    await submit(page, user, "Create account");
    await expect(page).toHaveURL(`${app.url}/settings`);
    await ui.hydrated();

    await button(form, "llama.cpp").click();
    await form.getByLabel("Base URL").fill(model.baseUrl.replace("/v1", ""));
    await form.getByLabel("Model name").fill("guess");
    await button(form, "Test connection").click();
    await expect(form.getByRole("alert")).toContainText("is missing /v1");

    await form.getByLabel("Base URL").fill(model.baseUrl);
    await form.getByLabel("API key").fill("sk-zanzibar");
    await button(form, "List models").click();
    await expect(form.getByLabel("Model name")).toHaveValue("scripted");
    model.reply("hello");
    await button(form, "Test connection").click();
    await expect(form.getByRole("status")).toContainText("needs text mode");
    await expect(form.getByLabel("Text mode")).toBeChecked();
    await form.getByLabel("Base URL").fill(`${model.baseUrl}/untested`);
    await expect(form.getByRole("status")).toHaveCount(0);
    await form.getByLabel("Base URL").fill(model.baseUrl);
    await button(form, "Save model").click();

    await button(page, "Add a model").click();
    await form.getByLabel("Base URL").fill(model.baseUrl);
    await form.getByLabel("Model name").fill("large");
    await button(form, "Save model").click();
    await button(page, "Edit large").click();
    await form.getByLabel("Label").fill("Big one");
    await button(form, "Save model").click();
    await expect(button(page, "Edit Big one")).toBeVisible();

    await link(page, "Start a chat").click();
    model.reply("Here.\n```update_", "document\n# Written in text mode\n```").reply("Done.").reply("From the big one.");
    await ui.ask("Write");
    await expect(ui.editor).toContainText("Written in text mode");
    await expect(ui.answer).toHaveText(/^Here\.\s*Wrote the document \(4 words\)\.Show\s*Done\.\s*$/);
    await button(page, "Canvas pane").click();
    await button(ui.reply, "Show the text").click();
    await expect(ui.editor).toBeVisible();
    await ui.chat.getByRole("combobox", { name: "Model" }).selectOption("Big one");
    await ui.ask("And you?");
    expect(model.requests.at(-1)?.body.model).toBe("large");
    await ui.reload();
    await expect(ui.chat.getByRole("combobox", { name: "Model" })).toHaveValue("Big one");

    await ui.open(`${app.url}/settings`);
    expect(await page.content()).not.toContain("zanzibar");
    await button(page, "Remove Big one").click();
    await ui.confirm("Remove this model?", "Remove");
    await expect(button(page, "Edit Big one")).toHaveCount(0);
  });
});

test("a reply shows its reasoning folded, its model and tokens, and what the model saw", async ({ ui, api, model }) => {
  await ui.open(`/c/${await api.createChatWith("The budget is 731.")}`);
  model.reply(reasoning("Private thought"), "Public answer");
  await ui.ask("Go");
  await expect(ui.answer).toHaveText(/^Reasoning · \d+ s\s*Public answer\s*$/);
  await button(ui.reply, "Copy message").click();
  await ui.expectCopied("Public answer");
  await ui.reply.getByText("Reasoning").click();
  await expect(ui.reply.getByText("Private thought")).toBeVisible();

  await button(ui.reply, "scripted · 10 tokens read, 5 written").click();
  await expect(ui.reply.getByRole("region", { name: "What the model saw" })).toContainText("The budget is 731.");
});

test("a draft grows in the canvas, also after a reload, and can be copied when it is cut off", async ({ page, ui, api, model }) => {
  const [more, end] = [gate(), gate()];
  await ui.open(`/c/${await api.createChatWith("Intact")}`);
  model.reply(rawToolCall("update_document", '{"content": "# Plan', more, "\\nFirst", end), finish("length")).reply("Sorry.");
  await ui.send("Rewrite it");
  await expect(ui.draft.locator("pre")).toHaveText("# Plan");
  await ui.reload();
  more.release();
  await expect(ui.draft.locator("pre")).toHaveText("# Plan\nFirst");
  end.release();
  await ui.turnEnded();

  await expect(ui.draft).toHaveCount(0);
  await ui.expectText("Intact");
  await expect(ui.reply).toContainText("cut off at the model's length limit");
  await button(ui.reply, "Copy draft").click();
  await ui.expectCopied("# Plan\nFirst");

  model.reply(toolCall("update_document", { content: "Whole" })).reply("Done.");
  await ui.ask("Shorter");
  await expect(ui.editor).toBeVisible();
  await api.expectDocument(await chatOf(page), "Whole");
});

test("a retry is shown, and a reply cut by length offers Continue", async ({ ui, model }) => {
  const second = gate();
  model.reply(httpError(503, "Loading model")).reply(second, "One, two", finish("length")).reply(" three.");
  await ui.open("/");
  await ui.send("Count");
  await expect(ui.reply).toContainText(/Retry 1 of 3.*Loading model/);
  second.release();
  await button(ui.chat, "Continue").click();
  await expect(ui.answer).toHaveText("three.");
  await expect(button(ui.chat, "Continue")).toHaveCount(0);
  expect(model.requests[2].prompt).toMatch(/One, two[\s\S]*Continue from/);
});

test("the transcript marks where the model's window starts", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  for (const word of ["first", "second"]) {
    model.reply("Noted.");
    await api.turn(chat, `${word} `.repeat(7000));
  }
  await ui.open(`/c/${chat}`);
  const mark = ui.chat.getByRole("note");
  model.reply("Fine.");
  await ui.ask("And now?");
  await expect(mark).toContainText("no longer fit the model's window");
  await expect(mark.locator("+ article")).toContainText("second second");
  expect(model.requests[2].prompt).not.toContain("first first");
});
