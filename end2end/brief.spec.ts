// The brief, which the user and the model both keep.
import { setTimeout as delay } from "node:timers/promises";
import type { Locator, Page } from "@playwright/test";
import { expect, gate, test, toolCall } from "./support/fixtures";
import { button } from "./support/screen";

const items = (within: Page | Locator, name: string) => within.getByRole("list", { name, exact: true }).getByRole("listitem");

async function add(within: Page | Locator, field: string, text: string): Promise<void> {
  const input = within.getByRole("textbox", { name: field });
  await input.fill(text);
  await input.press("Enter");
  await expect(button(within, text)).toBeVisible();
}

test("both sides edit the brief at once, and it is in every prompt", async ({ page, ui, model }) => {
  const objective = ui.brief.getByRole("textbox", { name: "Objective" });
  const edited = gate();
  model.reply(edited, toolCall("update_brief", { objective: "The model's aim", add_todos: ["Book a room"], complete_todos: [2] }));
  model.reply("Done.").reply("Noted.");
  await ui.open("/");
  await objective.fill("Plan a trip");
  await add(ui.brief, "Add a preference", "No flights");
  await button(items(ui.brief, "Preferences"), "Prefer").click();
  await expect(button(ui.brief, "Must")).toBeVisible();
  await add(ui.brief, "Add a to-do", "Pick a city");

  await ui.send("Get going");
  await edited.reached;
  expect(model.requests[0].prompt).toContain("Objective: Plan a trip\nMust (id 1): No flights\nTo do (id 2): Pick a city");
  await objective.fill("Plan a long trip");
  await add(ui.brief, "Add a to-do", "Buy boots");
  edited.release();
  await ui.turnEnded();
  await expect(items(ui.brief, "To do")).toHaveText(["Pick a city", "Buy boots", "Book a room"]);
  await expect(ui.brief.getByRole("checkbox", { name: "Pick a city" })).toBeChecked();
  await expect(objective).toHaveValue("Plan a long trip");

  await ui.brief.getByRole("checkbox", { name: "Buy boots" }).check();
  await button(ui.brief, "Pick a city").hover();
  await button(ui.brief, "Remove Pick a city").click();
  await button(ui.brief, "Book a room").click();
  await ui.brief.getByRole("textbox", { name: "Item text" }).fill("Book two rooms");
  await page.keyboard.press("Enter");
  await expect(items(ui.brief, "To do")).toHaveText(["Buy boots", "Book two rooms"]);
  await ui.reload();
  await expect(objective).toHaveValue("Plan a long trip");
  await ui.ask("What is left?");
  expect(model.requests[2].prompt).toContain("No flights\nDone (id 3): Buy boots\nTo do (id 4): Book two rooms\n</brief>");
});

test("an objective that was written just before a message reaches the model", async ({ page, ui, model }) => {
  model.reply("Noted.");
  await page.route("**/change_brief", (route) => delay(500).then(() => route.continue()));
  await ui.open("/");
  await ui.brief.getByRole("textbox", { name: "Objective" }).fill("Plan a trip");
  await ui.ask("Get going");
  expect(model.requests[0].prompt).toContain("Objective: Plan a trip");
});

test("a preference that the model infers is a suggestion until it is accepted", async ({ ui, model }) => {
  model.reply(toolCall("update_brief", { add_preferences: [{ text: "Short sentences", inferred: true }] }));
  model.reply("Done.").reply("One.").reply("Two.");
  await ui.open("/");
  await ui.ask("Learn from my edits");
  await expect(items(ui.brief, "Preferences")).toHaveText([/Short sentences.*Suggested from your edits/s]);
  await ui.ask("Write one");
  expect(model.requests[2].prompt).toContain("Suggested, not accepted yet (id 1): Short sentences");

  await button(ui.brief, "Accept").click();
  await expect(ui.brief).not.toContainText("Suggested");
  await ui.ask("Write another");
  expect(model.requests[3].prompt).toContain("Prefer (id 1): Short sentences");
});

test("standing preferences are kept in the settings or beside a chat, and hold in every chat", async ({ page, ui, api, model }) => {
  model.reply("Noted.");
  await ui.open("/settings");
  await add(page, "Add one for all chats", "British spelling");
  await ui.open(`/c/${await api.createChat()}`);
  await add(ui.brief, "Add one for all chats", "Metric units");

  await ui.open("/");
  await expect(items(ui.brief, "Preferences for all chats")).toContainText(["British spelling", "Metric units"]);
  await ui.ask("Hello");
  expect(model.requests[0].prompt).toContain("Prefer, in all chats: British spelling\nPrefer, in all chats: Metric units");
});

test("an objective that is set offline is shown as unsaved, and is sent once the server is back", async ({ context, ui, api, browserConsole }) => {
  browserConsole.allowOffline();
  const objective = ui.brief.getByRole("textbox", { name: "Objective" });
  await ui.open(`/c/${await api.createChat()}`);
  await add(ui.brief, "Add a to-do", "Pick a city");
  await context.setOffline(true);
  await objective.fill("Plan a trip");
  await objective.blur();
  await expect(ui.brief.getByRole("alert")).toContainText("Not saved yet: “Plan a trip”.");
  await expect(objective).toHaveValue("Plan a trip");
  await context.setOffline(false);
  await expect(ui.brief.getByRole("alert")).toBeHidden();
  await ui.reload();
  await expect(objective).toHaveValue("Plan a trip");
});

test("changes that could not be sent outlast a reload, and are made once", async ({ page, ui, api, browserConsole }) => {
  browserConsole.allowFailedRequest(/net::ERR_FAILED .*\/change_brief/);
  const [todo, unsaved] = [ui.brief.getByRole("textbox", { name: "Add a to-do" }), ui.brief.getByRole("alert")];
  await ui.open(`/c/${await api.createChat()}`);
  // The server hears the first try, and its answer is lost.
  await page.route("**/change_brief", (route) => route.abort());
  await page.route("**/change_brief", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  for (const text of ["Pick a city", "Buy boots"]) {
    await todo.fill(text);
    await todo.press("Enter");
    await expect(unsaved).toContainText(text);
  }
  await ui.reload();
  await expect(unsaved).toContainText("Buy boots");
  await page.unrouteAll();
  await expect(unsaved).toBeHidden();
  await expect(items(ui.brief, "To do")).toHaveText(["Pick a city", "Buy boots"]);
});

test("what the model takes from the brief is named on its step, with Undo", async ({ ui, model }) => {
  const objective = ui.brief.getByRole("textbox", { name: "Objective" });
  const step = ui.reply.getByRole("group", { name: /^Step update_brief/ });
  model.reply(toolCall("update_brief", { objective: "Find cheap flights", remove: [1] })).reply("I changed the plan.");
  await ui.open("/");
  await objective.fill("Plan a trip");
  await add(ui.brief, "Add a preference", "No flights");
  await button(items(ui.brief, "Preferences"), "Prefer").click();
  await ui.ask("Make it cheaper");
  await expect(objective).toHaveValue("Find cheap flights");
  await expect(step).toContainText("Plan a trip");
  await expect(step).toContainText("No flights");

  await ui.reload();
  await button(step, "Undo").click();
  await expect(objective).toHaveValue("Plan a trip");
  await expect(items(ui.brief, "Preferences")).toHaveText([/Must.*No flights/s]);
  await expect(button(step, "Undo")).toBeHidden();
});
