// What a message is about: the selected text, or the artifact that is open.
import type { Locator } from "@playwright/test";
import { expect, httpError, test, toolCall } from "./support/fixtures";
import { button } from "./support/screen";

const SAME = "The same words.";
const twice = (second: string) => `😀👩‍👩‍👧 Cafe\u0301\n\n${SAME}\n\n${second}\n\nThe end.`;
const replaceSelection = (content: string) => toolCall("replace_selection", { content });

/** Drags the pointer across an element's text. */
async function dragAcross(element: Locator): Promise<void> {
  const { mouse } = element.page();
  await expect(element).toBeVisible();
  const { left, right, y } = await element.evaluate((node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const { left, right, top, height } = range.getBoundingClientRect();
    return { left, right, y: top + height / 2 };
  });
  await mouse.move(left + 1, y);
  await mouse.down();
  await mouse.move(right - 1, y, { steps: 3 });
  await mouse.up();
}

test("only the second of two equal paragraphs changes, selected by keys and by the pointer", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(twice(SAME));
  model.reply(replaceSelection("Fewer.")).reply("Done.").reply(replaceSelection("Other words.")).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.goToEndOfLine(5);
  await page.keyboard.press("Shift+Home");
  await ui.openAskBar();
  await button(ui.askBar, "Shorter").click();
  await ui.turnEnded();
  await ui.expectMarkdown(twice("Fewer."));
  expect(await api.documentText(chat)).toBe(twice("Fewer."));
  expect(model.requests[0].prompt).toMatch(/<selection in="the document".*\nThe same words\.\n<\/selection>/);
  await expect(ui.questions).toContainText([`${SAME}Make this shorter.`]);
  await expect(ui.askBar).toBeHidden();

  await button(ui.document, "Undo all").click();
  await ui.expectMarkdown(twice(SAME));
  await dragAcross(ui.editor.getByText(SAME).nth(1));
  await ui.openAskBar();
  await ui.askBar.getByRole("textbox", { name: "Change to ask for" }).fill("Say it differently");
  await page.keyboard.press("Enter");
  await ui.expectText(twice("Other words."));
  expect(await api.documentText(chat)).toBe(twice("Other words."));
});

test("only the second of two equal lines changes in a code artifact", async ({ ui, api, model }) => {
  const script = (second: string) => `# 😀😀\r\ntotal += 1\r\n${second}\r\nprint(total)\r\n`;
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "sum.py", { content: script("total += 1"), language: "python" });
  model.reply(replaceSelection("total *= 2")).reply("Done.");
  await ui.open(`/c/${chat}?artifact=${id}`);
  await dragAcross(ui.panel.getByRole("code").locator(".line").nth(2));
  await expect(ui.askBar).toContainText("total += 1");
  await ui.ask("Double it");
  await expect(ui.version).toHaveValue("2");
  await button(ui.panel, "Copy").click();
  await ui.expectCopied(script("total *= 2"));
});

const DUE = "Payment is due in 30 days.";
const LONGER_TITLE = " of sale and delivery, for all our customers";
const terms = (second: string, title = "") => `# Terms${title}\n\n## Goods\n\n${DUE}\n\n## Services\n\n${second}`;

test("a selection stays on its passage through typing above it and Retry", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(terms(DUE));
  model.reply(httpError(401, "No key")).reply(replaceSelection("Pay in 30 days.")).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.goToEndOfLine(9);
  await page.keyboard.press("Shift+Home");
  await ui.openAskBar();
  await button(ui.askBar, "Shorter").click();
  await ui.turnEnded();
  await ui.goToEndOfLine(1);
  await page.keyboard.type(LONGER_TITLE);
  await button(ui.chat, "Retry").click();
  await ui.expectMarkdown(terms("Pay in 30 days.", LONGER_TITLE));
});

test("an option replaces the passage that was selected, after typing above it", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(terms(DUE));
  const options = [{ label: "Firm", content: "Pay in 30 days." }, { label: "Kind", content: "Please pay within a month." }];
  model.reply(toolCall("propose_options", { title: "Tone", options })).reply("Pick one.");
  await ui.open(`/c/${chat}`);
  await ui.goToEndOfLine(9);
  await page.keyboard.press("Shift+Home");
  await ui.ask("Give me options");
  await ui.tab("Document").click();
  await ui.goToEndOfLine(1);
  await page.keyboard.type(LONGER_TITLE);
  await ui.tab("Tone").click();
  await button(ui.panel.getByRole("region", { name: "Firm" }), "Use this").click();
  await ui.expectMarkdown(terms("Pay in 30 days.", LONGER_TITLE));
});

test("an instruction is kept while another passage is selected, until it is sent", async ({ page, ui, api, model }) => {
  const instruction = ui.askBar.getByRole("textbox", { name: "Change to ask for" });
  async function selectLine(line: number): Promise<void> {
    await ui.goToEndOfLine(line);
    await expect(ui.askBar).toBeHidden();
    await page.keyboard.press("Shift+Home");
    await ui.openAskBar();
  }
  model.reply(replaceSelection("Please pay within a month.")).reply("Done.");
  await ui.open(`/c/${await api.createChatWith(terms(DUE))}`);
  await selectLine(5);
  await instruction.fill("Make it friendlier");
  await selectLine(9);
  await expect(instruction).toHaveValue("Make it friendlier");
  await instruction.press("Enter");
  await ui.expectMarkdown(terms("Please pay within a month."));
  await selectLine(5);
  await expect(instruction).toHaveValue("");
});

test("the model is told which artifact is open, and of no selection that was dismissed", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith("Some text");
  const older = await api.createArtifact(chat, "markdown", "Agenda", { content: "First" });
  await api.createArtifact(chat, "markdown", "Budget", { content: "Second" });
  model.reply("Hello.").reply("Shortened.");
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+a");
  await ui.openAskBar();
  await button(page, "Leave out the selection").click();
  await expect(ui.askBar).toBeHidden();
  await ui.ask("Hello");
  expect(model.requests[0].prompt).not.toMatch(/<(selection in|open_artifact id)=/);

  await ui.tab("Agenda").click();
  await expect(ui.panelTitle).toHaveText("Agenda");
  await ui.ask("Shorten this");
  expect(model.requests[1].prompt).toMatch(new RegExp(`<open_artifact id="${older}".*title="Agenda"`));
});

test("hostile text stays text in a selection, the brief, an option and the history", async ({ page, ui, api, model }) => {
  const hostile = '"></q></script><img id=planted src=x onerror=alert(1)>';
  const planted = page.locator("#planted");
  const chat = await api.createChatWith(hostile);
  const options = [{ label: hostile, content: hostile }, { label: "Plain", content: "Plain" }];
  model
    .reply(toolCall("update_brief", { objective: `</textarea>${hostile}`, add_todos: [hostile], add_preferences: [{ text: hostile }] }))
    .reply(toolCall("propose_options", { title: "Choices", options }))
    .reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+a");
  await ui.openAskBar();
  await expect(ui.askBar).toContainText(hostile);
  await expect(planted).toHaveCount(0);
  await button(ui.askBar, "Clearer").click();
  await ui.turnEnded();

  async function expectOnlyText(): Promise<void> {
    await expect(ui.questions).toContainText([hostile]);
    await expect(ui.brief.getByRole("listitem")).toContainText([hostile, hostile]);
    await expect(ui.brief.getByRole("textbox", { name: "Objective" })).toHaveValue(`</textarea>${hostile}`);
    await expect(ui.panel.getByRole("region", { name: hostile }).getByRole("heading")).toHaveText(hostile);
    await expect(planted).toHaveCount(0);
  }
  await expectOnlyText();
  await ui.reload();
  await expectOnlyText();

  await ui.open(`/history/${chat}?turn=1&against=0`);
  await expect(page.getByRole("insertion")).toHaveText(hostile);
  await expect(page.getByRole("definition")).toContainText([hostile, hostile, hostile]);
  await expect(planted).toHaveCount(0);
});
