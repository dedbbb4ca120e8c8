// Typing while the model, another tab or a script writes the same document.
import { editDocument, expect, gate, test, toolCall, TRIP } from "./support/fixtures";
import { button, Screen } from "./support/screen";

const REWRITE = `# Trip\n\n${TRIP.replace("is at eight", "will be served late")}\n\nEnjoy.`;

for (const [how, call, written] of [
  ["edits elsewhere", editDocument(["eight", "nine"]), TRIP.replace("eight", "nine")],
  ["rewrites it all", toolCall("update_document", { content: REWRITE }), REWRITE],
] as const) {
  test(`typing, selection and undo survive while the model ${how}`, async ({ page, ui, api, model }) => {
    const chat = await api.createChatWith(TRIP);
    const typed = gate();
    const ending = (words: string) => written.replace("Monday.", `Monday.${words}`);
    model.reply(typed, call).reply("Done.");
    await ui.open(`/c/${chat}`);
    await ui.send("Move dinner");
    await ui.goToEndOfLine(1);
    await page.keyboard.type(" Pack light");
    await page.keyboard.press("ControlOrMeta+Shift+ArrowLeft");
    typed.release();
    await ui.turnEnded();
    await ui.expectMarkdown(ending(" Pack light"));
    expect(await page.evaluate(() => getSelection()?.toString())).toBe("light");

    await page.keyboard.insertText("boots");
    await ui.expectMarkdown(ending(" Pack boots"));
    await expect(async () => {
      await page.keyboard.press("ControlOrMeta+z");
      await expect(ui.editor).not.toContainText("Pack", { timeout: 100 });
    }).toPass({ timeout: 10_000 });
    await ui.expectMarkdown(written);

    await page.keyboard.type(" Early.");
    await api.expectDocument(chat, ending(" Early."));
    await expect(ui.saveState).toHaveText("Saved");
    await ui.reload();
    await ui.expectMarkdown(ending(" Early."));
  });
}

test("two tabs type at once, in one line too, and both end with everything", async ({ page, context, ui, api }) => {
  const chat = await api.createChatWith(`${TRIP}\n\n我们星期一出发去北京`);
  const otherPage = await context.newPage();
  const other = new Screen(otherPage);
  await ui.open(`/c/${chat}`);
  await other.open(`/c/${chat}`);
  await ui.goToEndOfLine(1);
  await other.goToEndOfLine(5);
  const [mine, theirs] = [" Pack light and bring a good map.", " Book a table by the window."];
  await Promise.all([page.keyboard.type(mine, { delay: 60 }), otherPage.keyboard.type(theirs, { delay: 60 })]);

  await ui.goToEndOfLine(7);
  await other.goToEndOfLine(7);
  await otherPage.keyboard.press("Home");
  await Promise.all([page.keyboard.insertText("看长城"), otherPage.keyboard.insertText("明年")]);

  const all = `${TRIP.replace("Monday.", `Monday.${mine}`)}${theirs}\n\n明年我们星期一出发去北京看长城`;
  await ui.expectMarkdown(all);
  await other.expectMarkdown(all);
  await expect(ui.saveState).toHaveText("Saved");
  await ui.reload();
  await ui.expectMarkdown(all);
});

test("two tabs type into one paragraph at once, and each one's words stay together", async ({ page, ui, api, openTab }) => {
  const chat = await api.createChatWith(TRIP);
  await ui.open(`/c/${chat}`);
  const other = await openTab(`/c/${chat}`);
  await ui.goAfter("The hotel");
  await other.ui.goAfter("is small");
  const [mine, theirs] = [" by the old harbour, which Ana found,", " but clean, and has a view of the sea"];
  await Promise.all([page.keyboard.type(mine, { delay: 70 }), other.page.keyboard.type(theirs, { delay: 70 })]);

  const all = TRIP.replace("hotel is small", `hotel${mine} is small${theirs}`);
  await api.expectDocument(chat, all);
  for (const tab of [ui, other.ui]) {
    await tab.expectMarkdown(all);
    await expect(tab.conflict).toBeHidden();
  }
});

test("a document with CRLF and emoji is typed in, edited and reviewed at the right places", async ({ page, ui, api, model }) => {
  const start = `👩‍👩‍👧 Plan 😀\n\n${TRIP}`;
  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  const chat = await api.createChatWith(crlf(start));
  const typed = gate();
  model.reply(typed, editDocument(["Monday", "Friday 🚆"], ["eight", "nine"])).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.send("Move everything");
  await ui.goToEndOfLine(5);
  await page.keyboard.type(" 🏨🛏");
  await page.keyboard.press("Backspace");
  typed.release();
  await page.keyboard.type("\nIt has a pool.", { delay: 40 });
  await ui.turnEnded();
  await expect(ui.editor.locator(".cm-agent-added")).toHaveText(["Friday 🚆", "nine"]);
  await button(ui.editor, "Undo this change").last().click();

  const end = start.replace("Monday", "Friday 🚆").replace("small.", "small. 🏨\n\nIt has a pool.");
  await ui.expectMarkdown(end);
  await api.expectDocument(chat, crlf(end));
  await expect(ui.conflict).toBeHidden();
});

test("nonstop typing and a find-and-replace both survive", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const [first, second] = [gate(), gate()];
  model.reply(first, editDocument(["Monday", "the first Friday"])).reply(second, editDocument(["eight", "nine"])).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.send("Move everything");
  await ui.goToEndOfLine(3);

  let typed = "";
  async function typeWords(count: number): Promise<void> {
    for (let word = 0; word < count; word++) {
      const next = ` w${typed.length}`;
      await page.keyboard.type(next, { delay: 25 });
      typed += next;
    }
  }
  for (const [edit, result] of [[first, "Friday"], [second, "nine"]] as const) {
    await typeWords(6);
    edit.release();
    while (!(await ui.editor.textContent())?.includes(result)) await typeWords(2);
  }
  await typeWords(6);

  const all = `We leave on the first Friday.\n\nThe hotel is small.${typed}\n\nDinner is at nine.`;
  await ui.expectMarkdown(all);
  await api.expectDocument(chat, all);
});

test("where both change the same words the user's stand, and the other's are offered", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  const conflict = ui.document.getByRole("group", { name: "Conflict" });
  await ui.open(`/c/${chat}`);

  async function retypeLastWord(line: number, word: string): Promise<void> {
    await ui.goToEndOfLine(line);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ControlOrMeta+Shift+ArrowLeft");
    await page.keyboard.insertText(word);
  }

  await test.step("against the model, which is told", async () => {
    const typed = gate();
    model.reply(typed, editDocument(["Monday", "Friday"])).reply("Done.");
    await ui.send("Pick another day");
    await typed.reached;
    await retypeLastWord(1, "Sunday");
    await api.expectDocument(chat, TRIP.replace("Monday", "Sunday"));
    typed.release();
    await ui.turnEnded();
    await expect(conflict.getByRole("definition")).toContainText(["Sunday", "Friday"]);
    await expect(conflict).toContainText("The marked text was changed twice. Yours stands.");
    await expect(ui.editor.locator(".cm-conflict")).toContainText(["Sunday"]);
    await ui.expectMarkdown(TRIP.replace("Monday", "Sunday"));
    expect(model.requests[1].body.messages.at(-1)?.content).toMatch(/words were kept.*Sunday|Sunday.*words were kept/s);
    await ui.reload();
    await button(conflict, "Use the other").click();
    await ui.expectMarkdown(TRIP.replace("Monday", "Friday"));
    await expect(conflict).toBeHidden();
  });

  await test.step("against a script that overtakes a save", async () => {
    const [before, overtaken] = [await api.documentText(chat), gate()];
    await page.route("**/save_typing", (route) => overtaken.pass().then(() => route.continue()));
    await retypeLastWord(3, "cosy");
    await overtaken.reached;
    await api.writeDocument(chat, before.replace("small", "huge").replace("eight", "nine"));
    overtaken.release();
    await expect(conflict.getByRole("definition")).toContainText(["cosy", "huge"]);
    await button(conflict, "Keep mine").click();
    await expect(conflict).toBeHidden();
    const settled = before.replace("small", "cosy").replace("eight", "nine");
    await ui.expectMarkdown(settled);
    expect(await api.documentText(chat)).toBe(settled);
  });
});
