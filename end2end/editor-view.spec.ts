// The document as the editor draws it.
import { readFileSync } from "node:fs";
import { drawing } from "./support/data";
import { blocks, editDocument, expect, lines, SALES, test } from "./support/fixtures";
import { button } from "./support/screen";

const PIXEL = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "base64");

test("marks show only at the cursor, and only with focus", async ({ page, ui, api }) => {
  await ui.open(`/c/${await api.createChatWith("# Title\n\nSome **bold** and *slanted*")}`);
  await ui.expectText("Title\n\nSome bold and slanted");
  await ui.editor.press("ControlOrMeta+End");
  await ui.expectText("Title\n\nSome bold and *slanted*");
  await ui.editor.getByText("bold").click();
  await ui.expectText("Title\n\nSome **bold** and slanted");
  await ui.composer.focus();
  await ui.expectText("Title\n\nSome bold and slanted");
  await ui.editor.getByText("Title").click({ position: { x: 1, y: 10 } });
  await page.keyboard.type("A ");
  await expect(ui.editor.locator(".cm-h1")).toHaveText("A Title");
});

test("a task is ticked by mouse and by keyboard, and a link opens with Ctrl", async ({ page, context, ui, api, app }) => {
  const links = `[good](${app.url}/healthz) [bad](javascript:alert(1))\n\n`;
  const chat = await api.createChatWith(`${links}- [ ] one\n- [ ] two`);
  await ui.open(`/c/${chat}`);
  await ui.editor.getByRole("checkbox").first().click();
  await ui.editor.press("ControlOrMeta+End");
  await page.keyboard.press("ControlOrMeta+Enter");
  await api.expectDocument(chat, `${links}- [x] one\n- [x] two`);
  await ui.editor.getByRole("checkbox").first().press("Space");
  await api.expectDocument(chat, `${links}- [ ] one\n- [x] two`);

  const opened = context.waitForEvent("page");
  await ui.editor.getByText("good").click({ modifiers: ["ControlOrMeta"] });
  await expect(await opened).toHaveURL(/healthz/);
  await expect(ui.editor.locator("[data-address]")).toHaveCount(1);
});

test("formulas are drawn, and open to the arrow keys and to a click", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("It costs $5 and $6, or $x^2$.\n$$\ny\n$$\nEnd ![far](https://example.com/a.png) here");
  await ui.open(`/c/${chat}`);
  await expect(ui.editor.locator("math")).toHaveCount(2);
  await expect(button(ui.editor, /Load image from example.com/)).toBeVisible();
  await ui.goToEndOfLine(3);
  await page.keyboard.type("+z");
  await expect(ui.editor.locator(".cm-drawing-preview math")).toHaveText(/y\+z/);
  await ui.editor.locator("math").first().click();
  await expect(ui.editor).toContainText("$x^2$");
  await ui.editor.locator(".cm-drawing-display").click();
  await page.keyboard.type("+1");
  await expect.poll(() => api.documentText(chat)).toContain("\ny+z+1\n");
});

test("code is coloured, also in a list", async ({ ui, api }) => {
  await ui.open(`/c/${await api.createChatWith("- a\n  ```python\n  def f():\n\n      return 'é'\n  ```")}`);
  await expect(ui.editor.locator(".hl-keyword")).toHaveText(["def", "return"]);
});

test("a picture gets a caption and is removed, with no mark in sight", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const { id } = await (await page.request.post(`/api/app/threads/${chat}/files`, { data: PIXEL })).json();
  await api.writeDocument(chat, blocks("Above", `![](file:${id})`, "![Gone](file:1)"));
  await ui.open(`/c/${chat}`);
  await expect(ui.editor.locator(".embed.missing")).toBeVisible();
  await ui.editor.locator(".cm-no-caption").click();
  await page.keyboard.type("Fig [1]]");
  await page.keyboard.press("Backspace");
  await expect(ui.editor.getByRole("img", { name: "Fig [1]" })).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.type("Below");
  await ui.editor.locator(".cm-drawing-figure").last().hover();
  await button(ui.editor, "Remove").last().click();
  await api.expectDocument(chat, blocks("Above", `![Fig \\[1\\]](file:${id})`, "Below", ""));
  await expect(ui.editor).not.toContainText("file:");
  await ui.editor.getByRole("img").click();
  await page.keyboard.press("Backspace");
  await expect.poll(() => api.documentText(chat)).not.toContain("file:");
});

test("a change or a match in hidden text shows the source there", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(blocks("See [this](https://example.com/old) and [that](https://example.com/needle).", "$$\na + b\n$$", "End"));
  await ui.open(`/c/${chat}`);
  model.reply(editDocument(["/old", "/new"], ["a + b", "a + c"]));
  model.reply("Done.");
  await ui.ask("Fix it");
  await expect(ui.editor.locator(".cm-agent-added")).toContainText([/new/, /c/]);
  await expect(ui.editor).not.toContainText("needle");
  await button(ui.editor, "Keep this change").first().click();
  await expect(ui.editor).not.toContainText("new");
  await ui.editor.press("ControlOrMeta+f");
  await page.keyboard.type("needle");
  await expect(ui.editor.locator(".cm-searchMatch")).toHaveText("needle");
});

test("an input method composes beside marks, in a list and in an empty caption", async ({ page, context, ui, api }) => {
  const chat = await api.createChatWith("**bold**\n\n- \n\n![](file:1)");
  await ui.open(`/c/${chat}`);
  const session = await context.newCDPSession(page);
  for (const line of [5, 3, 1]) {
    await ui.goToEndOfLine(line);
    for (const text of ["n", "に", "にほ"]) await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await session.send("Input.insertText", { text: "日本" });
  }
  await api.expectDocument(chat, "**bold**日本\n\n- 日本\n\n![日本](file:1)");
});

test("the end of a document with more than 100 charts is reached, and only what is in view is asked for", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "bar_chart", "Sales", { title: "Sales", data: SALES });
  await api.writeDocument(chat, `Start\n\n${lines(101, (n) => `![Chart ${n}](artifact:${id})\n`)}\nThe end`);
  await ui.open(`/c/${chat}`);
  await expect(drawing(ui.editor).first()).toBeVisible();
  expect(await ui.editor.getByRole("figure").count()).toBeLessThan(10);
  await ui.editor.press("ControlOrMeta+End");
  await expect(ui.editor.getByText("Not drawn: a document draws at most 100 charts and tables.")).toHaveCount(1);
  await expect(page.locator(".cm-pending")).toHaveCount(0);
  await expect(ui.editor.getByText("The end")).toBeInViewport();
});

test("a passage is revealed in the middle, for a moment", async ({ page, ui }) => {
  await ui.open("/");
  await page.evaluate(async (text) => {
    const host = document.body.appendChild(document.createElement("div"));
    host.style.cssText = "position: fixed; inset: 0; z-index: 99";
    const editor = await window.tandem.mountEditor(host, { text, label: "Sample", placeholder: "", onChange() {} });
    editor.reveal(text.indexOf("Line 900"), text.indexOf("Line 900") + 8);
  }, lines(2000, (n) => `## Line ${n}\n\nWords\n`));
  const mark = page.locator(".cm-revealed");
  await expect(mark).toHaveText("Line 900");
  await expect.poll(async () => Math.abs((await mark.boundingBox())!.y - 450)).toBeLessThan(50);
  await expect(mark).toHaveCount(0);
});

test("every text of the corpus opens, takes an edit, and is otherwise the same", async ({ page, ui }) => {
  const corpus = process.env.TANDEM_CORPUS;
  test.skip(!corpus, "TANDEM_CORPUS is not set");
  test.setTimeout(300_000);
  const read = (file: string) => readFileSync(`${corpus}/${file}`, "utf8");
  const replies = read("replies/replies.jsonl").trim().split("\n").map((line) => JSON.parse(line).reply);
  const examples = ["commonmark-0.31.2", "gfm-extensions"].flatMap((name) => JSON.parse(read(`markdown/${name}.json`))).map(({ markdown }) => markdown);
  await ui.open("/");
  const changed = await page.evaluate(async (texts: string[]) => {
    const host = document.body.appendChild(document.createElement("div"));
    host.style.cssText = "position: fixed; inset: 0; z-index: 99";
    const changed: string[] = [];
    for (const given of texts) {
      const text = given.replace(/\r\n?/g, "\n");
      const edits: { from: number; to: number; insert: string }[] = [];
      const editor = await window.tandem.mountEditor(host, { text, label: "Sample", placeholder: "", onChange: (json) => edits.push(...JSON.parse(json)) });
      editor.drawEmbeds(async () => "<p>Drawn</p>");
      const words = [...text.matchAll(/(?<=\p{L})\p{L}+/gu)].map(({ index }) => index);
      const at = words[words.length >> 1] ?? text.length;
      editor.goTo(at);
      await Promise.resolve();
      document.execCommand("insertText", false, "q");
      await new Promise((resolve) => setTimeout(resolve));
      const [edit] = edits;
      const isOneLetter = edits.length === 1 && edit.from === edit.to && edit.insert === "q";
      if (!isOneLetter || editor.text() !== `${text.slice(0, at)}q${text.slice(at)}`) changed.push(`${JSON.stringify(edits)} at ${at} in ${JSON.stringify(text.slice(Math.max(0, at - 60), at + 60))}`);
      editor.destroy();
    }
    return changed;
  }, [...replies, ...examples]);
  expect(changed).toEqual([]);
});
