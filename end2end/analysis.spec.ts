// Figures in the text follow their data, and a person can see and change how they are worked out.
import { expectRows } from "./support/data";
import { expectAccessible } from "./support/editing";
import { expect, test, toolCall } from "./support/fixtures";
import { box, button } from "./support/screen";

const SALES = "Region,Year,Revenue\nNorth,2024,100\nNorth,2025,112.4\nSouth,2024,50\nSouth,2025,45\n";
const NEXT = "Region,Year,Revenue\nNorth,2024,100\nNorth,2025,91\n";
const sql = "SELECT Region, sum(Revenue) FILTER (WHERE Year = 2025) / sum(Revenue) FILTER (WHERE Year = 2024) - 1 AS Growth FROM sales GROUP BY 1 ORDER BY 1";

test("after Refresh a figure is marked until it is checked, and one whose row is gone shows no value", async ({ page, ui, api, model }) => {
  const chat = await api.createChat();
  await api.upload(chat, "sales.csv", SALES);
  const table = await api.make(chat, "query_dataset", { sql, save_as_table: "Growth" });
  const cell = (written: string, row: string) => `[${written}](artifact:${table}?row=${row}&column=Growth)`;
  await ui.open(`/c/${chat}`);
  model.reply(toolCall("update_document", { content: `North rose by ${cell("12.4%", "North")}, South by ${cell("-10%", "South")}.` })).reply(`It is ${cell("12.4%", "North")}.`);
  await ui.ask("Write it up");
  await expect(ui.editor).toHaveText("North rose by 12.4%, South by -10%.");

  await api.upload(chat, "sales.csv", NEXT);
  await ui.showInSide("Data");
  await button(ui.data, "Refresh all").click();
  await expect(ui.data).toContainText("1 refreshed, 0 up to date.");
  await expect(ui.editor).toHaveText("North rose by −9.0%changed, South by [figure missing].");
  await expect(button(ui.reply, /9\.0%/)).toHaveText("−9.0%changed");
  const card = page.getByRole("dialog", { name: "Live number" });
  await button(ui.editor, "[figure missing]").click();
  await expect(card).toContainText("There is no row “South”");
  await page.keyboard.press("Escape");
  await button(ui.editor, /9\.0%/).click();
  await expect(card).toContainText(/It was 12\.4%.*North · Growth: -0\.09.*from sales\.csv/);
  await expectAccessible(page);
  await button(card, "Mark as checked").click();
  await expect(ui.editor).toHaveText("North rose by −9.0%, South by [figure missing].");
  await expect.poll(() => api.documentText(chat)).toContain(cell("−9.0%", "North"));

  await ui.editor.press("Control+End");
  for (const key of ["Backspace", "Backspace"]) await page.keyboard.press(key);
  await api.expectDocument(chat, `North rose by ${cell("−9.0%", "North")}, South by `);
  await button(ui.editor, /9\.0%/).click();
  await card.getByRole("link", { name: "Growth" }).click();
  await expect(ui.panelTitle).toHaveText("Growth");
});

test("a person changes a table's SQL, picks a cell, and says how it is written", async ({ page, ui, api, browserConsole }) => {
  browserConsole.allowFailedRequest(/try_query/);
  const chat = await api.createChatWith("South fell by");
  await api.upload(chat, "sales.csv", SALES);
  const table = await api.make(chat, "query_dataset", { sql, save_as_table: "Growth" });
  await ui.open(`/c/${chat}?artifact=${table}`);
  await button(ui.panel, "Query").click();
  const dialog = page.getByRole("dialog", { name: "Query" });
  const field = dialog.getByRole("textbox", { name: "SQL" });
  await expect(field).toHaveValue(sql);
  expect((await box(field)).width).toBeGreaterThan((await box(dialog)).width * 0.9);
  await expectRows(dialog, ["North | 0.124", "South | -0.100"]);
  await expectAccessible(page);

  await field.fill("SELECT Region, sum(Revenu) FROM sales GROUP BY 1");
  await field.press("Control+Enter");
  await expect(dialog.getByRole("alert")).toContainText("Revenue");
  await field.fill("SELECT Region, 1 - min(Revenue) / max(Revenue) AS Fall FROM sales WHERE Region = 'South' GROUP BY 1");
  await dialog.getByText("Rows behind it").click();
  await expectRows(dialog, ["South | 2024 | 50", "South | 2025 | 45"]);
  await button(dialog, "Save version").click();
  await expectRows(ui.panel, ["South | 0.1"]);

  await button(ui.panel, "Use a number").click();
  await button(ui.panel, "0.1").click();
  await expect(ui.editor).toHaveText("South fell by 0.1");
  await expect(button(ui.editor, "0.1")).toBeVisible();
  await page.keyboard.press("Alt+Enter");
  await page.getByLabel("Written as").fill("a tenth");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Written as")).toHaveJSProperty("validationMessage", "Write the number in digits, such as 12.4% or €1.2m.");
  await page.getByLabel("Written as").fill("10%");
  await page.keyboard.press("Enter");
  await api.expectDocument(chat, `South fell by [10%](artifact:${table}?row=South&column=Fall)`);
  await expect(ui.editor).toHaveText("South fell by 10%");
});

test("a figure that the model changes is reviewed as words, with the cell's value beside it if that differs", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  await api.upload(chat, "sales.csv", SALES);
  const table = await api.make(chat, "query_dataset", { sql, save_as_table: "Growth" });
  const text = (written: string) => `The North grew well in the year, by [${written}](artifact:${table}?row=North&column=Growth) in all.`;
  await api.writeDocument(chat, text("12%"));
  await ui.open(`/c/${chat}`);
  model.reply(toolCall("update_document", { content: text("15%") })).reply("Done.");
  await ui.ask("Round it up");
  await expect(button(ui.editor, /corrected/)).toHaveText("12%corrected");
  await expect(ui.editor).not.toContainText("artifact:");
});

test("Refresh asks before it moves on to next month's file, under the table and for the whole chat", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const upload = (month: number) => api.upload(chat, `sales-2026-${month}.csv`, `Shop,Revenue\nQuay,${month * 1000}\n`);
  await upload(10);
  const table = await api.make(chat, "query_dataset", { sql: "SELECT * FROM sales_2026_10", save_as_table: "Sold", formats: { Revenue: "€1,234" } });
  await upload(11);
  await ui.open(`/c/${chat}?artifact=${table}`);
  await button(ui.panel, "Refresh").click();
  await expect(ui.panel.getByRole("group", { name: "Newer files" })).toContainText("sales-2026-11.csv in place of sales-2026-10.csv");
  await button(ui.panel, "Use the newer files").click();
  await expect(ui.panel.getByRole("cell", { name: "€11,000" })).toBeVisible();

  await upload(12);
  await ui.showInSide("Data");
  await expect(ui.data.getByRole("article")).toHaveCount(3);
  await button(ui.data, "Refresh all").click();
  await expect(ui.data).toContainText("1 waiting for your answer");
  await expectAccessible(page);
  await button(ui.data, "Use the newer files").click();
  await expect(ui.data).toContainText("1 refreshed, 0 up to date.");
  await ui.open(`/c/${chat}?artifact=${table}`);
  await button(ui.panel, "Query").click();
  await expect(page.getByRole("textbox", { name: "SQL" })).toHaveValue("SELECT * FROM sales_2026_12");
});

const sold = (count: number) => ({ columns: ["Shop", "Sold"], rows: [["Quay", count]] });

test("a figure in a reply follows its cell through a second change", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Sold", sold(37));
  model.reply(`We sold [37](artifact:${table}?row=Quay&column=Sold).`);
  await api.turn(chat, "How many?");
  await ui.open(`/c/${chat}`);
  for (const count of [58, 64]) {
    await api.addVersion(table, sold(count));
    await expect(ui.reply.locator(".live-number")).toHaveText(`${count}changed`);
  }
});

test("a text whose table changed during a cancelled edit has the new figure", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Sold", sold(37));
  const notes = await api.createArtifact(chat, "markdown", "Notes", { content: `We sold [37](artifact:${table}?row=Quay&column=Sold)` });
  await ui.open(`/c/${chat}?artifact=${notes}`);
  await button(ui.panel, "Edit").click();
  await expect(ui.panel.locator(".cm-content")).toBeVisible();
  await Promise.all([page.waitForResponse(/load_artifact/).then((answer) => answer.finished()), api.addVersion(table, sold(58))]);
  await button(ui.panel, "Cancel").click();
  await expect(ui.panel.locator(".live-number")).toHaveText("58changed");
});

test("typed SQL outlasts the panel until it is discarded, and its dataset opens with the Details pane closed", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await api.upload(chat, "sold.csv", "Shop,Sold\nQuay,3\n");
  const stored = "SELECT Shop, Sold FROM sold ORDER BY 2";
  const table = await api.make(chat, "query_dataset", { sql: stored, save_as_table: "Shops" });
  await ui.open(`/c/${chat}?artifact=${table}`);
  const query = page.getByRole("dialog", { name: "Query" });
  const field = query.getByRole("textbox", { name: "SQL" });
  await button(page, "Details pane").click();
  await button(ui.panel, "Query").click();
  await field.fill(`${stored} DESC`);
  await page.keyboard.press("Escape");
  await button(ui.panel, "Close").click();
  await ui.tab("Shops").click();
  await button(ui.panel, "Query").click();
  await expect(field).toHaveValue(`${stored} DESC`);
  await expect(query.getByRole("alert")).toHaveCount(0);
  const theirs = "SELECT Shop, Sold * 2 AS Twice FROM sold";
  await expect(await page.request.post("/api/fn/save_query", { data: { pick: { id: table, version: 1 }, sql: theirs } })).toBeOK();
  await ui.reload();
  await ui.version.selectOption("2");
  await button(ui.panel, "Query").click();
  await expect(query.getByRole("alert")).toContainText("The query has changed since you typed this");
  await button(query, "Discard changes").click();
  await expect(field).toHaveValue(theirs);
  await button(query, "sold.csv").click();
  await expect(ui.dataset).toBeVisible();
});

test("a copied reply has the figure that is shown", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Sold", sold(37));
  const said = (count: number) => `We sold [${count}](artifact:${table}?row=Quay&column=Sold).`;
  model.reply(said(37));
  await api.turn(chat, "How many?");
  await api.addVersion(table, sold(58));
  await ui.open(`/c/${chat}`);
  await button(ui.reply, "Copy message").click();
  await ui.expectCopied(said(58));
  await ui.expectCopiedHtml("<p>We sold 58.</p>");
});

test("a passage is copied formatted for other programs, and comes back as it was", async ({ ui, api, page }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Sold", sold(37));
  const said = (count: number) => `We **sold** [${count}](artifact:${table}?row=Quay&column=Sold).`;
  await api.writeDocument(chat, said(37));
  await api.addVersion(table, sold(58));
  await ui.open(`/c/${chat}`);
  await ui.editor.click();
  for (const key of ["ControlOrMeta+a", "ControlOrMeta+x"]) await page.keyboard.press(key);
  await ui.expectCopied(said(58));
  await ui.expectCopiedHtml("<p>We <strong>sold</strong> 58.</p>");
  await page.keyboard.type("So: ");
  await page.keyboard.press("ControlOrMeta+v");
  await api.expectDocument(chat, `So: ${said(37)}`);
});

test("a sign that is typed beside a live number stays on its line", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Totals", { columns: ["n"], rows: [[64400]] });
  const number = `[64,400](artifact:${table}?column=n)`;
  await api.writeDocument(chat, `We sold $${number} or ${number}€ in all.`);
  await ui.open(`/c/${chat}`);
  await expect(ui.editor.locator(".live-number")).toHaveCount(2);
  const widthsThatPart = await ui.editor.locator(".cm-line").evaluate((line) => {
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    const signs: Range[] = [];
    while (texts.nextNode()) {
      const at = texts.currentNode.textContent!.search(/[$€]/);
      if (at < 0) continue;
      signs.push(new Range());
      signs.at(-1)!.setStart(texts.currentNode, at);
      signs.at(-1)!.setEnd(texts.currentNode, at + 1);
    }
    const isApart = (number: Element, nth: number) => Math.abs(number.getBoundingClientRect().top - signs[nth].getBoundingClientRect().top) > 8;
    return Array.from({ length: 60 }, (_, step) => 100 + 4 * step).filter((width) => {
      line.style.width = `${width}px`;
      return [...line.querySelectorAll(".live-number")].some(isApart);
    });
  });
  expect(widthsThatPart).toEqual([]);

  await ui.editor.locator(".live-number").first().click();
  await page.getByLabel("Written as").fill("64.4k");
  await page.keyboard.press("Enter");
  await api.expectDocument(chat, `We sold $${number.replace("64,400", "64.4k")} or ${number}€ in all.`);
});
