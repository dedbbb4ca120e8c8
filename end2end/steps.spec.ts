// Long turns and their steps, as the chat shows them.
import { expect, gate, signUp, test, toolCall } from "./support/fixtures";
import { box, button } from "./support/screen";

const add = (line: number) => toolCall("append_to_document", { content: `Line ${line}.` });

test("many steps fold into one line, which opens to each step's arguments and result", async ({ page, ui, model }) => {
  const end = gate();
  for (let line = 1; line <= 5; line++) model.reply(`Now line ${line}.`, add(line));
  model.reply(toolCall("read_document", { search: "Line 3." })).reply(end, "All five are in.");
  await ui.open("/");
  await ui.send("Write five lines");
  const steps = ui.reply.getByRole("group", { name: /^Step / });
  await expect(button(ui.reply, "4 steps")).toBeVisible();
  await expect(steps).toHaveCount(2);
  end.release();

  await ui.turnEnded();
  await expect(ui.answer).toHaveText(/^Now line 1\.\s*4 steps\s*Now line 5\..*All five are in\.\s*$/s);
  await ui.open(new URL(page.url()).pathname);
  await button(ui.reply, "4 steps").click();
  await expect(steps).toHaveCount(6);
  await expect(ui.reply.getByText("Now line 3.")).toBeVisible();
  await button(steps.last(), "Inspect").click();
  await expect(steps.last()).toContainText("search: Line 3.");
  await expect(steps.last()).toContainText(/Result.*Line 2\./s);
});

test("a turn that has used its calls offers Continue", async ({ context, ui, model, launch }) => {
  const app = await launch({ TANDEM_MAX_MODEL_CALLS: "2" });
  await signUp(context, app);
  model.reply(add(1)).reply("One is in.").reply("That was all.");
  await ui.open(app.url);
  await ui.ask("Write lines");
  await expect(ui.reply).toContainText("used its 2 model calls");
  await button(ui.reply, "Continue").click();
  await expect(ui.answer).toHaveText("That was all.");
});

test("a reply whose every step failed says so, and offers Retry", async ({ ui, model }) => {
  model.reply(toolCall("get_artifact", { artifact_id: 999999 })).reply("I changed it.");
  await ui.open("/");
  await ui.ask("Change it");
  await expect(ui.reply.getByRole("alert")).toContainText("Every step of this reply failed");
  await expect(button(ui.reply, "Retry")).toBeVisible();
});

test("a tab in the panel's code is a full indent", async ({ ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "Tabs", { language: "python", content: "\tpass\n    pass\n" });
  await ui.open(`/c/${chat}?artifact=${id}`);
  const words = ui.panel.locator(".hl-keyword");
  expect((await box(words.first())).x).toBeCloseTo((await box(words.last())).x, 0);
});
