// Trying another direction without losing the first.
import { editDocument, expect, fence, python, test, toolCall, TRIP } from "./support/fixtures";
import { actOn, button, chatOf, link } from "./support/screen";

test("a branch starts from its turn, compares with the original, and outlives it", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP, "Trip");
  model.reply(editDocument(["Monday", "Friday"]), toolCall("update_brief", { add_todos: ["Early todo"] })).reply(fence("python rates.py", python("rate")));
  model.reply(editDocument(["eight", "nine"]), toolCall("update_brief", { add_todos: ["Late todo"] })).reply(fence("python later.py", python("later")));
  await api.turn(chat, "Move the day");
  await api.turn(chat, "Move dinner");
  await ui.open(`/c/${chat}`);
  await actOn(ui.replies.first(), "Branch from here");
  await expect(ui.questions).toHaveText(["Move the day"]);
  const branch = await chatOf(page);
  expect(branch).not.toBe(chat);
  await ui.expectText(TRIP.replace("Monday", "Friday"));
  await expect(ui.brief.getByRole("listitem")).toHaveText(["Early todo"]);
  await expect(ui.switcher.getByRole("button")).toHaveText(["Document", "rates.py"]);
  await ui.editor.press("ControlOrMeta+End");
  await page.keyboard.type(" Sharp.");
  await ui.card(/rates\.py/).click();
  await expect(ui.panel).toContainText("rate_20 = 20");
  await api.expectDocument(branch, `${TRIP.replace("Monday", "Friday")} Sharp.`);

  await ui.showInSide("History");
  const tree = page.getByRole("list", { name: "Branches" });
  await expect(tree.getByRole("listitem")).toContainText(["The original", "Branched after turn 1"]);
  await tree.getByRole("listitem").first().hover();
  await link(tree, "Compare with Trip").click();
  const differences = page.getByRole("group", { name: "Differences" });
  await expect(differences.getByRole("paragraph").filter({ hasText: "Dinner" })).toHaveText(["Dinner is at eight. Sharp.", "Dinner is at nine."]);
  const artifacts = page.getByRole("group", { name: "Artifacts" });
  await expect(button(artifacts, /rates\.py.*the same in both/)).toHaveCount(2);
  await expect(artifacts.getByText("Not in this branch")).toHaveCount(1);
  await button(artifacts, /later\.py/).click();
  await expect(ui.panel).toContainText("later_20 = 20");

  await ui.open(`/c/${branch}`);
  await ui.openDrawer();
  await link(ui.drawer, "Trip").hover();
  await button(ui.drawer, "Delete Trip").click();
  await ui.confirm("Delete this chat?", "Delete");
  await expect(link(ui.drawer, "Trip")).toBeHidden();
  await ui.open(`/history/${branch}?turn=0`);
  await expect(page.getByRole("region", { name: "Workspace at this point" })).toContainText("We leave on Monday.");
  await expect(tree).toContainText("Deleted chat");
});

test("regenerating and editing make takes of one chat, each with its own changes to the document", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP, "Trip");
  const takes = ui.chat.getByRole("group", { name: "Takes" });
  for (const day of ["Friday", "Sunday", "Tuesday"]) model.reply(editDocument(["Monday", day])).reply(`It is ${day}.`);
  async function expectTake(position: string, question: string, day: string): Promise<void> {
    await expect(ui.reply).toContainText(`It is ${day}.`);
    await ui.turnEnded();
    await expect(takes).toHaveText(position);
    await expect(ui.questions).toContainText([question]);
    await ui.expectText(TRIP.replace("Monday", day));
    await expect(page).toHaveURL(`/c/${chat}`);
  }
  await ui.open(`/c/${chat}`);
  await ui.ask("Move the day");
  await actOn(ui.reply, "Regenerate");
  await expectTake("2/2", "Move the day", "Sunday");
  // The prompt has today's date, which may be a Friday too.
  expect(model.requests[2].prompt.replace(/Today is \w+/, "")).not.toContain("Friday");

  await actOn(ui.questions, "Edit message");
  const edited = ui.chat.getByRole("textbox", { name: "Edited message" });
  await expect(edited).toHaveValue("Move the day");
  await edited.fill("Make it a weekday");
  await edited.press("Enter");
  await expectTake("3/3", "Make it a weekday", "Tuesday");
  await expect(button(takes, "Next take")).toBeDisabled();

  await button(takes, "Previous take").click();
  await expectTake("2/3", "Move the day", "Sunday");
  await button(takes, "Previous take").click();
  await expectTake("1/3", "Move the day", "Friday");
  await ui.showInSide("History");
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("Move the day");
  await expect(page.getByRole("list", { name: "Branches" })).toBeHidden();
  await ui.openDrawer();
  await expect(ui.drawer.getByRole("listitem")).toHaveText(["Trip"]);
});

test("deleting a chat says which branches and links will remain", async ({ page, ui, api }) => {
  const chat = await api.createChatWith(TRIP, "Trip");
  const branch = await api.branch(chat, 0);
  for (const shared of [chat, branch]) await api.shareDocument(shared);
  await ui.open(`/c/${chat}`);
  await ui.openDrawer();
  await link(ui.drawer, "Trip").hover();
  await button(ui.drawer, "Delete Trip").click();
  const question = page.getByRole("dialog", { name: "Delete this chat?" });
  await expect(question).toContainText("1 share link to it will stop working.");
  await expect(question).toContainText("will remain, with 1 share link: “Trip (branch)”.");
});
