// The writer's tools: formatting, finding, the outline, and bringing text in.
import { expect, lines, test } from "./support/fixtures";
import { button, chatOf } from "./support/screen";

test("the format bar and the shortcuts write markdown, which is styled and counted", async ({ page, ui, api }) => {
  const { keyboard } = page;
  async function turnLineInto(name: string): Promise<void> {
    await keyboard.press("Shift+Home");
    await button(ui.formatBar, /^Turn into/).click();
    await page.getByRole("option", { name }).click();
    await keyboard.press("End");
  }
  await ui.open("/");
  await ui.editor.pressSequentially("Packing");
  await turnLineInto("Heading 1");
  await keyboard.type("\nboots");
  await keyboard.press("Shift+Home");
  await keyboard.press("ControlOrMeta+b");
  await keyboard.press("End");
  await turnLineInto("Bulleted list");
  await keyboard.type("\nsocks");
  await keyboard.press("ControlOrMeta+Shift+ArrowLeft");
  await button(ui.formatBar, "Italic").click();
  await ui.expectMarkdown("# Packing\n\n- **boots**\n- *socks*");
  await keyboard.press("ControlOrMeta+i");
  await keyboard.press("ControlOrMeta+e");
  await ui.expectMarkdown("# Packing\n\n- **boots**\n- `socks`");
  await keyboard.press("ControlOrMeta+z");
  await keyboard.press("ControlOrMeta+k");
  await keyboard.type("/shop\n");
  await expect(ui.drawer).toBeHidden();
  await api.expectDocument(await chatOf(page), "# Packing\n\n- **boots**\n- [socks](/shop)");

  const style = (text: string) => ui.editor.getByText(text).evaluate((node) => {
    const { fontSize, fontWeight } = getComputedStyle(node);
    return { size: parseFloat(fontSize), weight: Number(fontWeight) };
  });
  expect((await style("Packing")).size).toBeGreaterThan((await style("boots")).size);
  expect((await style("boots")).weight).toBeGreaterThan((await style("socks")).weight);
  await expect(ui.document.locator("footer")).toContainText("3 words");
});

test("the outline leads to a heading, and find replaces every match", async ({ page, ui, api }) => {
  const text = `# 😀 Start\n\n${lines(80, (number) => `A cat, number ${number}.\n`)}## Finish\n\nThe last cat.`;
  const chat = await api.createChatWith(text);
  const outline = ui.document.getByRole("navigation", { name: "Outline" });
  await ui.open(`/c/${chat}`);
  await button(ui.document, "Outline").click();
  await expect(outline.getByRole("button")).toHaveText(["😀 Start", "Finish"]);
  await button(outline, "Finish").click();
  await expect(outline).toBeHidden();
  await expect(ui.editor.getByText("Finish")).toBeInViewport();
  await page.keyboard.type("The ");

  await page.keyboard.press("ControlOrMeta+f");
  await ui.document.getByRole("textbox", { name: "Find" }).fill("cat");
  await ui.document.getByRole("textbox", { name: "Replace" }).fill("dog");
  await button(ui.document, "Replace all").click();
  await api.expectDocument(chat, text.replaceAll("cat", "dog").replace("## ", "## The "));
  await button(ui.document, "Close find").click();
  await ui.more("Find and replace");
  await expect(ui.document.getByRole("textbox", { name: "Find" })).toBeFocused();
});

test("pasted rich text and a markdown artifact join the document as markdown", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await api.createArtifact(chat, "markdown", "Notes", { content: "## Notes\n\nBring a map." });
  await ui.open(`/c/${chat}`);
  await ui.editor.click();
  await page.evaluate((html) => {
    const item = { "text/html": new Blob([html], { type: "text/html" }), "text/plain": new Blob(["Plain"], { type: "text/plain" }) };
    return navigator.clipboard.write([new ClipboardItem(item)]);
  }, '<h1>Menu</h1><p>Try the <b>soup</b> at <a href="https://example.com/">Rosa</a>.</p><ul><li>Leek</li><li>Pea</li></ul>');
  await page.keyboard.press("ControlOrMeta+v");
  const pasted = "# Menu\n\nTry the **soup** at [Rosa](https://example.com/).\n\n- Leek\n- Pea";
  await api.expectDocument(chat, pasted);

  await ui.tab("Notes").click();
  await button(ui.panel, "Add to the document").click();
  await expect(ui.editor).toBeVisible();
  await expect.poll(async () => (await api.documentText(chat)).trimEnd()).toBe(`${pasted}\n\n## Notes\n\nBring a map.`);
});

test("a file in UTF-8 or UTF-16 opens as the document, and one in another encoding is refused", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("Before");
  async function open(name: string, buffer: Buffer): Promise<void> {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), ui.more("Open a file")]);
    await chooser.setFiles({ name, mimeType: "text/plain", buffer });
  }
  await ui.open(`/c/${chat}`);
  await expect(ui.editor).toBeVisible();

  await open("marked.md", Buffer.from("\ufeff# Café\r\n\r\nOne 😀\r\n"));
  await api.expectDocument(chat, "# Café\n\nOne 😀\n");
  await open("wide.txt", Buffer.from("\ufeffGrüße 😀\r\nTwo", "utf16le"));
  await api.expectDocument(chat, "Grüße 😀\nTwo");

  await open("old.txt", Buffer.from("Café crème", "latin1"));
  await expect(page.getByText("old.txt is not UTF-8 text")).toBeVisible();
  await ui.expectText("Grüße 😀\nTwo");
  await ui.editor.press("ControlOrMeta+z");
  await api.expectDocument(chat, "# Café\n\nOne 😀\n");
});

test("the link's field opens even in the frame after a change", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("socks");
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+a");
  await expect(ui.formatBar).toBeVisible();
  await ui.editor.evaluate((editor) => {
    const held = navigator.platform.startsWith("Mac") ? { metaKey: true } : { ctrlKey: true };
    for (const key of "ik") editor.dispatchEvent(new KeyboardEvent("keydown", { key, ...held, bubbles: true, cancelable: true }));
  });
  await page.keyboard.type("/shop\n");
  await api.expectDocument(chat, "*[socks](/shop)*");
});
