// The workspace's past: the timeline, earlier states, and who wrote what.
import { editDocument, expect, test, toolCall, TRIP } from "./support/fixtures";
import { button } from "./support/screen";

test("any turn's workspace can be seen, compared and restored", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const notes = await api.createArtifact(chat, "markdown", "Notes", { content: "Old notes" });
  model.reply(editDocument(["Monday", "Friday"]), toolCall("update_brief", { objective: "First aim" })).reply("Done.");
  model.reply(
    editDocument(["eight", "nine"]),
    toolCall("update_brief", { objective: "Second aim" }),
    toolCall("edit_artifact", { artifact_id: notes, edits: [{ find: "Old", replace: "New" }] }),
  );
  model.reply("Done.");
  const timeline = page.getByRole("list", { name: "Timeline" });
  const past = page.getByRole("region", { name: "Workspace at this point" });
  const restore = button(past, "Restore this document");
  await ui.open(`/c/${chat}`);
  await ui.showInSide("History");
  await ui.ask("Move the day");
  await ui.ask("Move dinner");
  await expect(timeline.getByRole("link")).toContainText([
    "Move dinner",
    "The model made version 2 of Notes",
    "The model edited the document",
    "Move the day",
    "The model edited the document",
    "Before the first message",
    "You made Notes",
    "You edited the document",
  ]);

  await timeline.getByRole("link", { name: "Turn 2" }).click();
  await expect(past).toContainText("Dinner is at nine.");
  await expect(restore).toBeDisabled();
  await past.getByRole("combobox", { name: "Show changes since" }).selectOption("1");
  await expect(past.getByRole("deletion")).toHaveText(["Monday", "eight"]);
  await expect(past.getByRole("insertion")).toHaveText(["Friday", "nine"]);

  await timeline.getByRole("link", { name: "Turn 1" }).click();
  await expect(past.getByRole("heading", { name: "As of turn 1" })).toBeVisible();
  await ui.reload();
  await expect(past).toContainText(/Friday.*eight.*First aim/s);
  await button(past, /Notes.*Version 1/).click();
  await expect(ui.panel).toContainText("Old notes");
  await button(ui.panel, "Close").click();
  await expect(past.getByRole("heading", { name: "As of turn 1" })).toBeVisible();

  await restore.click();
  await ui.expectText(TRIP.replace("Monday", "Friday"));
  await ui.showInSide("History");
  await timeline.getByRole("link", { name: "You restored the document" }).click();
  await expect(past.getByRole("heading", { name: "Revision 4" })).toBeVisible();
  await expect(past.getByRole("deletion")).toHaveText(["nine"]);
});

test("the document is tinted by who wrote it, as typing goes on", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith("😀 We leave on Monday");
  const [byUser, byModel] = [ui.editor.locator(".cm-by-user"), ui.editor.locator(".cm-by-agent")];
  model.reply(editDocument(["Monday", "Friday"])).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Move the day");
  await button(ui.document, "Keep all").click();
  await ui.more("Who wrote this");
  await expect(byModel).toHaveText(["Friday"]);
  await ui.goToEndOfLine(1);
  await page.keyboard.type(" at dawn");
  await expect(byUser).toHaveText(["😀 We leave on", "at dawn"]);
  await expect(byModel).toHaveText(["Friday"]);
  await ui.more("Who wrote this");
  await expect(byUser.or(byModel)).toHaveCount(0);
});
