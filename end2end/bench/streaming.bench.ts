// The main thread's work while a long reply streams, and while the user types or pastes in a long chat.
import type { Page } from "@playwright/test";
import type { Api } from "../support/api";
import { expect, fence, gate, lines, test } from "../support/fixtures";
import type { ScriptedModel } from "../support/model";
import type { Screen } from "../support/screen";
import { measure, ms, painted, report, until } from "./measure";
import { importChat, paced, prose } from "./scenes";

const SECONDS = 20;
const ENDED = ".messages > .from-model:last-child:not([aria-busy])";

const SHAPES = {
  prose: prose(1000),
  code: fence("python", lines(1000, (n) => `total_${n} = sum(row["price"] for row in rows)  # line ${n}`)),
  list: lines(1000, (n) => `- An item on line ${n}, with **bold words** and \`code\``),
  table: `| Item | Place | Price |\n|---|---|--:|\n${lines(1000, (n) => `| The item on line ${n} | **North** | ${n * 3} |`)}`,
};

/** Starts a turn, and gives a function that streams its reply to the end. */
async function heldReply(page: Page, ui: Screen, model: ScriptedModel, text: string): Promise<() => Promise<void>> {
  const start = gate();
  model.reply(start, ...paced(text, SECONDS));
  await ui.send("Write it all out");
  await until(page, ".message.running");
  return async () => {
    start.release();
    await until(page, ENDED);
    // What the end sets off, such as showing the artifact, counts too.
    await page.waitForTimeout(500);
  };
}

for (const [shape, text] of Object.entries(SHAPES)) {
  test(`streaming 1,000 lines of ${shape}`, async ({ page, ui, api, model }) => {
    await ui.open(`/c/${await api.createChat()}`);
    await expect(ui.editor).toBeVisible();
    await measure(page, `stream ${shape}`, await heldReply(page, ui, model, text));
    await expect(shape === "code" ? ui.panel : ui.answer).toContainText("line 1000");
  });
}

/** Opens a chat of 300 messages with all of them drawn, and gives its id. */
async function openLongChat(page: Page, ui: Screen, api: Api): Promise<string> {
  const chat = await importChat(page, "Long", 300);
  await api.writeDocument(chat, "Notes:");
  await ui.open(`/c/${chat}`);
  const messages = page.locator(".message");
  for (let drawn = await messages.count(); drawn < 300; drawn = await messages.count()) {
    await page.locator(".messages > .show-more").click();
    await expect(messages).not.toHaveCount(drawn);
  }
  await expect(ui.editor).toBeVisible();
  return chat;
}

test("typing while 2,000 lines stream into a long chat", async ({ page, ui, api, model }) => {
  const chat = await openLongChat(page, ui, api);
  // So long a chat has its start summed up first.
  model.reply("The user asked how to add up columns.");
  const stream = await heldReply(page, ui, model, prose(2000));
  await ui.goToEndOfLine(1);
  let typed = "";
  await measure(page, "type while streaming", async () => {
    let streaming = true;
    const type = async () => {
      for (let n = 1; streaming; n++) {
        await page.keyboard.type(` word${n}`, { delay: 100 });
        typed += ` word${n}`;
      }
    };
    await Promise.all([stream().finally(() => (streaming = false)), type()]);
  });
  await expect(ui.answer).toContainText("line 2000");
  await api.expectDocument(chat, `Notes:${typed}`);
  report("type while streaming, keys that arrived", `all ${typed.length}`);
});

// Markdown is parsed a block at a time, so lines with no blank one between them are the document's worst case.
const ONE_BLOCK = lines(20_000, (n) => `This is line ${n} of a long text that was pasted.`);
const PASTES = [
  { target: "document", shape: "paragraphs", text: lines(20_000, (n) => (n % 5 ? `This is line ${n} of a long text that was pasted.` : "")) },
  { target: "document", shape: "one block", text: ONE_BLOCK },
  { target: "composer", shape: "one block", text: ONE_BLOCK },
];

for (const { target, shape, text } of PASTES) {
  test(`pasting 20,000 lines into the ${target}, as ${shape}`, async ({ page, ui, api }) => {
    const chat = await openLongChat(page, ui, api);
    const label = `paste ${shape} into the ${target}`;
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await (target === "document" ? ui.editor : ui.composer).press("ControlOrMeta+a");
    const timed = async (keys: string) => {
      const start = performance.now();
      await page.keyboard.press(keys);
      await painted(page);
      return performance.now() - start;
    };
    await measure(page, label, async () => {
      const [paste, key] = [await timed("ControlOrMeta+v"), await timed("x")];
      report(`${label}, until a key shows`, `${ms(paste + key)} (the key took ${ms(key)})`);
      // The save, and its answer, count too.
      if (target === "document") await expect.poll(async () => (await api.documentText(chat)).length).toBe(text.length + 1);
      await page.waitForTimeout(1000);
    });
    const arrived = target === "document" ? await api.documentText(chat) : await ui.composer.inputValue();
    expect(arrived === `${text}x`, "all of the text arrived").toBe(true);
  });
}
