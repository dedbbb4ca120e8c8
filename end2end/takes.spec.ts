// Regenerate and Edit undo what the replaced turns did, and nothing that a person did.
import { file, ORDERS } from "./support/data";
import { editDocument, expect, fence, gate, python, test, toolCall, TRIP } from "./support/fixtures";
import { actOn, button, type Screen } from "./support/screen";

const takes = (ui: Screen) => ui.chat.getByRole("group", { name: "Takes" });

async function expectTake(ui: Screen, position: string, answer: string): Promise<void> {
  await expect(ui.reply).toContainText(answer);
  await ui.turnEnded();
  await expect(takes(ui)).toHaveText(position);
}

test("typing, a todo, uploads and an unsent message stay through Regenerate, Edit, a switch and a reload", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const todos = ui.brief.getByRole("list", { name: "To do", exact: true }).getByRole("listitem");
  const staged = ui.chat.getByRole("list", { name: "Attached files" });
  for (const day of ["Friday", "Sunday", "Tuesday"]) {
    model.reply(editDocument(["Monday", day]), toolCall("update_brief", { add_todos: [`Book for ${day}`] })).reply(`It is ${day}.`);
  }
  async function expectWork(position: string, day: string): Promise<void> {
    await expectTake(ui, position, `It is ${day}.`);
    await ui.expectText(`${TRIP.replace("Monday", day)}\n\nBring a map.`);
    await expect(ui.composer).toHaveValue("And what about");
    await ui.showInSide("Data");
    await expect(ui.data.getByRole("article", { name: "orders.csv" })).toBeVisible();
    await ui.showInSide("Brief");
    await expect.poll(async () => (await todos.allInnerTexts()).map((text) => text.trim()).sort()).toEqual([`Book for ${day}`, "Buy boots"]);
    await expect(page).toHaveURL(`/c/${chat}`);
  }
  await ui.open(`/c/${chat}`);
  await ui.ask("Move the day");
  await ui.brief.getByRole("textbox", { name: "Add a to-do" }).fill("Buy boots");
  await page.keyboard.press("Enter");
  await ui.showInSide("Data");
  await ui.data.getByLabel("Data files").setInputFiles(file("orders.csv", ORDERS));
  await expect(ui.data.getByRole("article", { name: "orders.csv" })).toBeVisible();
  await ui.chat.getByLabel("Files to attach").setInputFiles(file("notes.md", "Some notes"));
  await ui.composer.fill("And what about");
  await ui.editor.press("ControlOrMeta+End");
  await page.keyboard.type("\nBring a map.");

  await actOn(ui.reply, "Regenerate");
  await expectWork("2/2", "Sunday");
  expect(model.requests[2].prompt).toContain("Bring a map.");
  await actOn(ui.questions, "Edit message");
  await ui.chat.getByRole("textbox", { name: "Edited message" }).fill("Make it a weekday");
  await page.keyboard.press("Enter");
  await expectWork("3/3", "Tuesday");
  await button(takes(ui), "Previous take").click();
  await expectWork("2/3", "Sunday");
  await expect(staged).toContainText("notes.md");
  await ui.reload();
  await expectWork("2/3", "Sunday");
  await expect(ui.conflict).toBeHidden();
});

test("an earlier turn's review marks and star stay when a later reply is regenerated", async ({ ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const added = ui.editor.locator(".cm-agent-added");
  model.reply(editDocument(["Monday", "Friday"])).reply("It is Friday.");
  for (const hour of ["nine", "ten"]) model.reply(editDocument(["eight", hour])).reply(`At ${hour}.`);
  await api.turn(chat, "Move the day");
  await api.turn(chat, "Move dinner");
  await ui.open(`/c/${chat}`);
  await actOn(ui.replies.first(), "Star message");
  await actOn(ui.reply, "Regenerate");
  await expectTake(ui, "2/2", "At ten.");
  await expect(added).toHaveText(["Friday", "ten"]);
  await ui.reload();
  await expect(added).toHaveText(["Friday", "ten"]);
  await expect(button(ui.replies.first(), "Star message")).toHaveAttribute("aria-pressed", "true");
});

test("a take's artifact goes and comes with it, in a second tab too", async ({ ui, api, model, openTab }) => {
  const chat = await api.createChat();
  model.reply(`The first.\n\n${fence("python rates.py", python("rate"))}`).reply("No script is needed.");
  await api.turn(chat, "Work out the rates");
  const other = await openTab(`/c/${chat}`);
  await other.ui.tab("rates.py").click();
  await ui.open(`/c/${chat}`);
  await actOn(ui.reply, "Regenerate");
  for (const tab of [ui, other.ui]) {
    await expectTake(tab, "2/2", "No script is needed.");
    await expect(tab.tab("rates.py")).toBeHidden();
    await expect(tab.panel).toBeHidden();
  }

  await button(takes(ui), "Previous take").press("Enter");
  await expect(button(takes(ui), "Next take")).toBeFocused();
  for (const tab of [ui, other.ui]) {
    await expectTake(tab, "1/2", "The first.");
    await expect(tab.replies).toHaveCount(1);
    await expect(tab.tab("rates.py")).toBeVisible();
  }
});

test("regenerating an earlier reply stops the one that is being written", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  model.reply("Go in May.").reply("Take the", gate()).reply("Go in June.");
  await api.turn(chat, "When?");
  await ui.open(`/c/${chat}`);
  await ui.send("How?");
  await expect(ui.reply).toContainText("Take the");
  await actOn(ui.replies.first(), "Regenerate");
  await expectTake(ui, "2/2", "Go in June.");
  await expect(ui.questions).toHaveText(["When?"]);
  await button(takes(ui), "Previous take").click();
  await expect(ui.answers).toContainText(["Go in May.", "Take the"]);
});

test("a message that is being edited outlasts a reload, until it is sent or cancelled", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  const edited = ui.chat.getByRole("textbox", { name: "Edited message" });
  model.reply("Go in May.").reply("Go in June.");
  await api.turn(chat, "When?");
  await ui.open(`/c/${chat}`);
  await actOn(ui.questions, "Edit message");
  await edited.fill("Never mind");
  await button(ui.questions, "Cancel").click();
  await ui.reload();
  await actOn(ui.questions, "Edit message");
  await expect(edited).toHaveValue("When?");

  await edited.fill("When is it warm?");
  await ui.reload();
  await expect(edited).toHaveValue("When is it warm?");
  await edited.press("Enter");
  await expectTake(ui, "2/2", "Go in June.");
  await button(takes(ui), "Previous take").click();
  await expectTake(ui, "1/2", "Go in May.");
  await expect(edited).toBeHidden();
});
