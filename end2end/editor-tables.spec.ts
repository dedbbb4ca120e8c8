// Tables in the editor: typing in cells, their menus, and pasted cells.
import { expectAccessible, paste } from "./support/editing";
import { editDocument, expect, rewriteDocument, test } from "./support/fixtures";
import { showPane } from "./support/scene";
import { box, button } from "./support/screen";

test("a table is made and filled by keyboard, and no key breaks it", async ({ page, ui, api }) => {
  const { keyboard } = page;
  const chat = await api.createChatWith("Before");
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+End");
  await keyboard.type("\n/tab\n");
  for (const text of ["Item name", "a|b", "Cost", "Tea", "", "4"]) {
    await keyboard.type(text);
    await keyboard.press("Tab");
  }
  await keyboard.press("Shift+Tab");
  await keyboard.type("5");
  for (const key of ["Delete", "Home", "Backspace", "ArrowLeft", "Backspace", "Delete"]) await keyboard.press(key);
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await session.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await session.send("Input.insertText", { text: "日本" });
  await keyboard.type("\n\nAfter");
  await api.expectDocument(chat, "Before\n\n| Item name | a\\|b | Cost |\n| --- | --- | --- |\n| Tea | 日本 | 5 |\n\nAfter");
});

test("rows and columns are moved, added and removed from their menus", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("Name | Cost\n:-- | --:\nTea   | 4\nMilk\n");
  async function choose(handle: string, name: string): Promise<void> {
    await button(ui.document, handle).click();
    await page.getByRole("option", { name }).click();
  }
  await ui.open(`/c/${chat}`);
  await ui.editor.locator('[data-column="1"]').last().click();
  await page.keyboard.type("2");
  await choose("Row options", "Move row up");
  await api.expectDocument(chat, "Name | Cost\n:-- | --:\nMilk| 2 |\nTea   | 4\n");
  await choose("Column options", "Add column left");
  await page.keyboard.type("x");
  await api.expectDocument(chat, "Name |  | Cost\n:-- | --- | --:\nMilk| x | 2 |\nTea   |  | 4\n");
  await page.keyboard.press("Alt+F10");
  await expect(page.getByRole("listbox", { name: "Table" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("option", { name: "Delete column" }).click();
  await choose("Row options", "Delete row");
  await api.expectDocument(chat, "Name | Cost\n:-- | --:\nTea   | 4\n");
});

test("pasted cells become a table, fill one, and scroll on a phone", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("Costs");
  await page.setViewportSize({ width: 390, height: 800 });
  await ui.open(`/c/${chat}`);
  await showPane(page, "Canvas");
  await ui.editor.press("ControlOrMeta+End");
  const html = '<table><tr><td rowspan="2">A</td><td>B|C</td></tr><tr><td><p>-1</p><p>two</p></td></tr></table>';
  await paste(ui.editor, { "text/html": html }, { "image.png": "AAAA" });
  await api.expectDocument(chat, "Costs\n\n| A | B\\|C |\n| --- | --- |\n|  | -1<br>two |");
  await paste(ui.editor, { "text/plain": "1\t2\t3\tlast\n" });
  await api.expectDocument(chat, "Costs\n\n| A | B\\|C |  |  |  |\n| --- | --- | --- | --- | --- |\n|  | 1 | 2 | 3 | last |");
  await expect(ui.editor.getByText("last")).toBeInViewport({ ratio: 0.9 });
  expect((await box(ui.editor)).width).toBeLessThanOrEqual(390);
  await expectAccessible(page);
});

test("a table or a picture that is pasted after a sentence gets lines of its own", async ({ ui, api }) => {
  const [table, chart] = ["| A | B |\n| --- | --- |\n| 1 | 2 |", "![Sales](artifact:999999)"];
  const chat = await api.createChatWith("One\n\nTwo");
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+End");
  await paste(ui.editor, { "text/plain": table });
  await ui.goToEndOfLine(1);
  await paste(ui.editor, { "text/plain": chart });
  await api.expectDocument(chat, `One\n\n${chart}\n\nTwo\n\n${table}`);
});

test("a first row that the model removed is shown, and can be put back", async ({ ui, api, model }) => {
  const table = "| Item | Price |\n| --- | --- |\n| Tea | 4 |\n| Jam | 9 |";
  const chat = await api.createChatWith(table);
  model.reply(editDocument(["| Tea | 4 |\n", ""])).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Drop the tea");
  await expect(ui.editor.getByRole("deletion")).toBeInViewport({ ratio: 0.9 });
  await button(ui.editor, "Undo this change").click();
  await api.expectDocument(chat, table);
});

test("a column that the model added is marked in its cells, and is undone as one", async ({ ui, api, model }) => {
  const chat = await api.createChatWith("| Item | Buyer | Price |\n| --- | --- | --- |\n| Green tea | Ana | 4 |");
  model.reply(rewriteDocument("| Item | Due | Buyer | Price |\n| --- | --- | --- | --- |\n| Green tea | May | Ana | 4 |")).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Add dates");
  await expect(button(ui.editor.locator('[data-column="1"]'), "Keep this change")).toBeInViewport({ ratio: 1 });
  await expect(ui.editor.locator(".cm-agent-added").filter({ hasText: /\w/ })).toHaveText([/^Due/, /^May/]);
  await button(ui.editor, "Undo this change").click();
  await api.expectDocument(chat, "| Item | Buyer | Price |\n| --- | --- | --- |\n| Green tea | Ana | 4 |");
});

test("the buttons of a renamed column are whole under its header", async ({ ui, api, model }) => {
  const table = "| Item | Buyer |\n| --- | --- |\n| Green tea | Ana |";
  const chat = await api.createChatWith(table);
  model.reply(rewriteDocument(table.replace("Buyer", "Buyer's name").replace("--- |\n", "--: |\n"))).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Name it better");
  await expect(button(ui.editor.locator(".cm-grid-rule"), "Keep this change")).toBeInViewport({ ratio: 1 });
});

test("a column that the model removed is shown without bars or dashes", async ({ ui, api, model }) => {
  const chat = await api.createChatWith("| Item | Buyer | Price |\n| --- | --- | --- |\n| Green tea | Ana | 4 |");
  model.reply(rewriteDocument("| Item | Price |\n| --- | --- |\n| Green tea | 4 |")).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Drop the buyers");
  await expect(ui.editor.getByRole("deletion")).toHaveText(["Buyer ·", "Ana ·"]);
  await expect(button(ui.editor, "Keep this change")).toBeInViewport({ ratio: 1 });
  await ui.more("Markdown source");
  await expect(ui.editor.getByRole("deletion").last()).toHaveText("Ana |");
});

test("a column's move is not undone past a row that somebody has added since", async ({ page, ui, api }) => {
  const [before, moved] = ["| Cost | Price |\n|-|-|\n| 4 | 9 |", "| Price | Cost |\n|-|-|\n| 9 | 4 |"];
  const chat = await api.createChatWith(before);
  await ui.open(`/c/${chat}`);
  await ui.editor.locator('[data-column="0"]').last().click();
  await page.keyboard.press("Alt+F10");
  await page.getByRole("option", { name: "Move column right" }).click();
  await api.expectDocument(chat, moved);
  await page.keyboard.press("ControlOrMeta+z");
  await api.expectDocument(chat, before);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await api.expectDocument(chat, moved);
  await api.writeDocument(chat, `${moved}\n| 7 | 2 |`);
  await expect(ui.editor).toContainText("7");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByText("Rows were added since these columns changed")).toBeVisible();
  await api.expectDocument(chat, `${moved}\n| 7 | 2 |`);
});

test("on a phone, the buttons of a change in a wide table are in sight", async ({ page, ui, api, model }) => {
  const table = (more: string, rule: string) => `| Region | May | June | July | August |${more}\n|-|-|-|-|-|${rule}\n| North | 1 | 2 | 3 | 4 |${more}\n`;
  const chat = await api.createChatWith(table("", ""));
  model.reply(rewriteDocument(table(" Share |", "-|"))).reply("Done.");
  await api.turn(chat, "Add the share");
  await page.setViewportSize({ width: 390, height: 800 });
  await ui.open(`/c/${chat}`);
  await showPane(page, "Canvas");
  await expect(button(ui.editor, "Undo this change")).toBeInViewport({ ratio: 1 });
});

test("cells that are cut and pasted within a table stay cells", async ({ page, ui, api }) => {
  const table = (...rows: string[]) => ["| Name | Cost |", "| --- | --- |", ...rows].join("\n");
  const chat = await api.createChatWith(table("| Tea | **4** net |", "| Jam | 6 |"));
  await ui.open(`/c/${chat}`);
  await ui.editor.getByText("Tea").click();
  await page.keyboard.press("Home");
  await ui.editor.locator('[data-column="1"]', { hasText: "net" }).click({ modifiers: ["Shift"] });
  await page.keyboard.press("ControlOrMeta+x");
  await ui.editor.getByText("Jam").click();
  await page.keyboard.press("ControlOrMeta+v");
  await expect.poll(async () => (await api.documentText(chat)).split("\n").at(-1)).toBe("| Tea | **4** net |");
});

test("parts of cells that are pasted replace nothing", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("| Name | Cost |\n| --- | --- |\n| Tea | 45 |\n| Jam | 6 |");
  await ui.open(`/c/${chat}`);
  await ui.editor.getByText("Tea").click();
  await page.keyboard.press("Home");
  await ui.editor.locator('[data-column="1"]', { hasText: "45" }).click({ modifiers: ["Shift"] });
  for (const key of ["Shift+ArrowLeft", "ControlOrMeta+c"]) await page.keyboard.press(key);
  await ui.editor.getByText("Jam").click();
  await page.keyboard.press("ControlOrMeta+v");
  await expect.poll(async () => (await api.documentText(chat)).split("\n").at(-1)).toMatch(/^\| JamTea.*4 \| 6 \|$/);
});
