// Importing in Settings: an archive, another product's history, and a file that is neither.
import type { Page } from "@playwright/test";
import { drawing, expectRows, file } from "./support/data";
import { bytesOf, createReport, expect, exported, fence, python, section, signUp, test, TOTALS } from "./support/outside";
import { button, chatOf, link } from "./support/screen";

async function importFile(page: Page, name: string, content: string | Buffer): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import a file").click()]);
  await chooser.setFiles(file(name, content));
}

/** One turn as ChatGPT exports it, with an earlier take beside the reply. */
function conversation(title: string, reply: string): object {
  const node = (parent: string | null, role: string, text: string) => ({ parent, message: { author: { role }, content: { content_type: "text", parts: [text] } } });
  const mapping = { asked: node(null, "user", "Write it"), earlier: node("asked", "assistant", "Abandoned"), shown: node("asked", "assistant", reply) };
  return { conversation_id: title, title, create_time: 1_700_000_000, mapping, current_node: "shown" };
}

test("an archive gives another user the chat, with working cards and embeds", async ({ page, context, app, ui, api, model }) => {
  const { chat } = await createReport(api);
  model.reply(`Here it is.\n\n${fence("python", python("step"))}`);
  await api.turn(chat, "Write the script");
  await ui.open(`/c/${chat}`);
  await ui.tab("Document").click();
  const archive = await exported(page, "Archive of everything in it");
  await page.goto("about:blank");
  await signUp(context, app);

  await ui.open("/settings");
  await importFile(page, archive.suggestedFilename(), await bytesOf(archive));
  await expect(section(page, "Your data").getByRole("status")).toContainText("Imported 1 chat with 3 artifacts.");
  await link(page, "Open it").click();
  expect(await chatOf(page)).not.toBe(chat);
  await expect(ui.title).toHaveText("Private plans");
  await ui.card(/python/i).click();
  await expect(ui.panel).toContainText("step_20 = 20");
  await ui.tab("Document").click();
  await expect(drawing(ui.document.getByRole("figure").first())).toContainText("North");
  await expectRows(ui.document.getByRole("figure").last(), TOTALS);
});

test("a ChatGPT history fills the gallery, lists what was left out, and comes in only once", async ({ page, ui }) => {
  const history = JSON.stringify([conversation("Script", fence("python", python("step"))), conversation("Greeting", "Hello"), { title: "Blank", mapping: {} }]);
  const data = section(page, "Your data");
  await ui.open("/settings");
  await importFile(page, "conversations.json", history);
  await expect(data.getByRole("status")).toContainText("Imported 2 chats with 1 artifact.");
  await data.getByText("What was left out (1)").click();
  await expect(data.getByRole("listitem")).toHaveText([/^Blank .*no messages/]);
  await link(data, "See the artifacts").click();
  await expect(page.getByRole("main")).toContainText("step_1 = 1");

  await ui.open("/settings");
  await importFile(page, "conversations.json", history);
  await expect(data.getByRole("status")).toContainText("Imported 0 chats with 0 artifacts. Already here: 2 chats.");
});

test("a bad file is refused with the reason, and all of one's data then goes out and comes back", async ({ page, context, app, ui, api, browserConsole }) => {
  browserConsole.allowFailedRequest(/4\d\d .*\/import/);
  await createReport(api);
  await ui.open("/settings");
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download all my data").click()]);
  const [all, data] = [await bytesOf(download), section(page, "Your data")];
  await signUp(context, app);
  await ui.reload();

  for (const [name, content, reason] of [["cut.zip", all.subarray(0, 200), "cut short or damaged"], ["notes.json", "Some notes", /ChatGPT/], ["empty.json", "", "The file is empty."]] as const) {
    await importFile(page, name, content);
    await expect(data.getByRole("alert")).toContainText(reason);
    await expect(data.getByRole("status")).toHaveCount(0);
  }
  await importFile(page, download.suggestedFilename(), all);
  await expect(data.getByRole("status")).toContainText("Imported 1 chat with 2 artifacts.");
  await expect(data.getByRole("alert")).toHaveCount(0);
});
