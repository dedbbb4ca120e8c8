// Bringing a spreadsheet in, correcting how it was read, and asking about it.
import { readFile, truncate, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Locator } from "@playwright/test";
import { BY_REGION, choice, drawing, expectRows, expectValues, file, ORDERS, values } from "./support/data";
import { expect, gate, test, toolCall } from "./support/fixtures";
import { box, button, chatOf, type Screen } from "./support/screen";

const card = (ui: Screen, name: string) => ui.data.getByRole("article", { name, exact: true });
const notes = (ui: Screen) => ui.dataset.getByRole("group", { name: "Notes" });

async function openData(ui: Screen): Promise<void> {
  await ui.open("/");
  await ui.showInSide("Data");
}

function pick(ui: Screen, files: Parameters<Locator["setInputFiles"]>[0]): Promise<void> {
  return ui.data.getByLabel("Data files").setInputFiles(files);
}

/** Runs in the page. */
function drop(target: Element, [name, content]: string[]): void {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([content], name));
  target.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
}

test("picked, dropped and pasted data is listed with its types and first rows, and can be removed", async ({ page, ui }) => {
  await openData(ui);
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), button(ui.data, "Add files").click()]);
  await picker.setFiles([file("orders.csv", ORDERS), file("staff.json", '[{"Name": "Ann", "Remote": true}]')]);
  const orders = card(ui, "orders.csv");
  await expect(orders).toContainText("5 rows · 4 columns");
  await expect(orders.getByRole("columnheader")).toHaveText([/Day\s*date/, /Region\s*text/, /Product\s*text/, /Revenue\s*number/]);
  await expectRows(orders, ["2026-01-15 | North | Tea | 100", "2026-01-20 | South | Tea | 40", "2026-02-03 | North | Coffee | 250.5"]);
  await expectRows(card(ui, "staff.json"), ["Ann | true"]);

  await ui.data.evaluate(drop, ["stock.tsv", "Item\tLeft\nTea\t7\n"]);
  await expectRows(card(ui, "stock.tsv"), ["Tea | 7"]);
  await page.evaluate(() => navigator.clipboard.writeText("City\tPeople\nBern\t134\n"));
  await ui.data.getByRole("textbox", { name: "Paste cells" }).press("ControlOrMeta+v");
  await expectRows(card(ui, "Pasted data"), ["Bern | 134"]);

  await button(orders, "Remove").click();
  await ui.confirm("Remove this dataset?", "Remove");
  await expect(orders).toBeHidden();
  await ui.reload();
  await ui.showInSide("Data");
  await expect(ui.data.getByRole("article").getByRole("heading")).toHaveText(["Pasted data", "stock.tsv", "staff.json"]);
});

test("a progress bar follows a slow upload", async ({ page, context, ui }) => {
  await openData(ui);
  const network = await context.newCDPSession(page);
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 200_000 });
  await pick(ui, file("long.csv", `Note,Count\n${`${"word ".repeat(100)},1\n`.repeat(1000)}`));
  const bar = ui.data.getByRole("progressbar", { name: "Uploading long.csv" });
  await expect.poll(() => bar.evaluate((bar: HTMLProgressElement) => bar.value), { intervals: [50] }).toBeGreaterThan(0.1);
  await expect(card(ui, "long.csv")).toContainText("1,000 rows");
  await expect(bar).toBeHidden();

  await button(card(ui, "long.csv"), "Open").click();
  await button(ui.dataset, "Later rows").click();
  await expect(ui.dataset.getByText("101–200 of 1,000 rows")).toBeVisible();
});

test("a message waits for the spreadsheet that was dropped on the chat", async ({ page, ui, model }) => {
  const arrival = gate();
  await page.route("**/datasets?*", (route) => arrival.pass().then(() => route.continue()));
  await ui.open("/");
  await ui.chat.evaluate(drop, ["orders.csv", ORDERS]);
  await expect(ui.chat.getByRole("progressbar", { name: "Uploading orders.csv" })).toBeVisible();
  model.reply("Five orders.");
  await ui.composer.fill("What is in it?");
  await ui.composer.press("Enter");
  arrival.release();
  await expect(ui.answer).toHaveText("Five orders.");
  expect(model.requests[0].prompt).toContain('name="orders.csv" rows="5"');
  await expect(card(ui, "orders.csv")).toBeVisible();
});

test("a workbook offers its sheets", async ({ ui }) => {
  await openData(ui);
  await pick(ui, fileURLToPath(new URL("../tests/fixtures/book.xlsx", import.meta.url)));
  await button(card(ui, "book.xlsx · Sales"), "Open").click();
  await expectRows(ui.dataset, ["2026-03-04 | 1,200.5 | 00123", "2026-03-05 | -12 | 00124"]);
  await expect(choice(ui.dataset, "Sheet").getByRole("option")).toHaveText(["Sales", "Staff"]);
  await choice(ui.dataset, "Sheet").selectOption("Staff");
  await expectRows(ui.dataset, ["North | 4"]);
  await button(ui.dataset, "Close").click();
  await expect(ui.data.getByRole("article").getByRole("heading")).toHaveText(["book.xlsx · Staff", "book.xlsx · Sales"]);
});

test("a file as people save it is read, and what was left out is named", async ({ ui }) => {
  const saved = "Umsatz 2026\r\n\r\nStadt;Tag;Betrag;Konto\r\nKöln;14.03.2026;1.200,50 €;00123\r\n\r\nZürich;04.03.2026;(12);1234567890123456789\r\nBonn;01.04.2026;N/A;7\r\n\r\nQuelle: Kasse\r\n";
  await openData(ui);
  await pick(ui, file("umsatz.csv", Buffer.from(`\ufeff${saved}`, "utf16le")));
  await button(card(ui, "umsatz.csv"), /notes on how it was read/).click();
  await expectRows(ui.dataset, ["Köln | 2026-03-14 | 1,200.5 | 00123", "Zürich | 2026-03-04 | -12 | 1234567890123456789", "Bonn | 2026-04-01 |  | 7"]);
  await expect(notes(ui).getByRole("listitem")).toContainText(["above the table: “Umsatz 2026”", "below the table: “Quelle: Kasse”"]);
});

test("an ambiguous date or number is asked about until the user has chosen", async ({ ui }) => {
  await openData(ui);
  await pick(ui, file("due.csv", "Due,Amount\n03/04/2026,1.200\n05/06/2026,3.400\n"));
  const due = card(ui, "due.csv");
  await expectRows(due, ["2026-03-04 | 1.2", "2026-05-06 | 3.4"]);
  await button(due.getByRole("group", { name: "Format of Due" }), "3 April 2026").click();
  await expectRows(due, ["2026-04-03 | 1.2", "2026-06-05 | 3.4"]);
  await button(due.getByRole("group", { name: "Format of Amount" }), "1200").click();
  await expectRows(due, ["2026-04-03 | 1200", "2026-06-05 | 3400"]);
  await expect(due.getByRole("group", { name: /^Format of/ })).toHaveCount(0);
});

test("the separator, header row, encoding and a type can be corrected", async ({ ui, browserConsole }) => {
  browserConsole.allowFailedRequest(/read_dataset_again/);
  await openData(ui);
  await pick(ui, file("odd.txt", "a b\nCity Code\nKöln 1.50\nBonn 2.25\n"));
  await button(card(ui, "odd.txt"), "Open").click();
  await choice(ui.dataset, "Separator").selectOption("Space");
  await expect(ui.dataset.getByRole("columnheader")).toHaveCount(2);
  await choice(ui.dataset, "Header row").selectOption({ label: "2" });
  await expectRows(ui.dataset, ["Köln | 1.5", "Bonn | 2.25"]);
  await choice(ui.dataset, "Type of Code").selectOption("Text");
  await expectRows(ui.dataset, ["Köln | 1.50", "Bonn | 2.25"]);
  await choice(ui.dataset, "Encoding").selectOption("windows-1252");
  await expectRows(ui.dataset, ["KÃ¶ln | 1.50", "Bonn | 2.25"]);

  await choice(ui.dataset, "Header row").selectOption({ label: "20" });
  await expect(ui.dataset.page().getByRole("alert")).toContainText("Row 20 cannot be the header");
  await expect(choice(ui.dataset, "Header row")).toHaveValue("2");
  await expectRows(ui.dataset, ["KÃ¶ln | 1.50", "Bonn | 2.25"]);
});

test("a file that cannot be read, or is past a limit, is refused with the cause", async ({ page, ui, browserConsole }, info) => {
  browserConsole.allowFailedRequest(/\/datasets\?name=/);
  const huge = info.outputPath("huge.csv");
  await writeFile(huge, "");
  await truncate(huge, 100 * 1024 * 1024 + 1);
  await page.route("**/datasets?name=lost.csv", (route) => route.abort());
  await openData(ui);
  for (const [given, cause] of [
    [file("cut.csv", 'a,b\n1,2\n"3,4\n'), "cut.csv: A quotation mark in row 3 is never closed"],
    [file("wide.csv", "a,".repeat(1001)), "wide.csv: A dataset can have at most 1,000 columns."],
    [huge, "huge.csv: A data file can be at most 100 MB."],
    [file("lost.csv", ORDERS), "lost.csv: The upload broke off."],
  ] as const) {
    await pick(ui, given);
    await expect(ui.data.getByRole("alert")).toContainText(cause);
    await button(ui.data, "Dismiss").click();
  }
  await expect(ui.data.getByText("No data yet")).toBeVisible();
});

test("the model is told the nearest column, and its chart is refreshed from a newer file", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  await api.upload(chat, "orders.csv", ORDERS);
  const draw = (query: object) => toolCall("chart_generator", { chart_type: "bar", title: "Revenue", query });
  model.reply(draw({ ...BY_REGION, group_by: ["Regoin"] })).reply(draw(BY_REGION)).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Revenue by region");
  expect(model.requests[1].prompt).toMatch(/The nearest are \\?"Region/);
  await expect(ui.panel.getByText("from orders.csv: sum of Revenue by Region")).toBeVisible();
  const before = ["North sum of Revenue 380.5", "South sum of Revenue 100"];
  await expectValues(ui.panel, before);
  await button(ui.panel, "Refresh").click();
  await expect(ui.panel.getByText("Up to date")).toBeVisible();

  await ui.showInSide("Data");
  await pick(ui, file("orders.csv", `${ORDERS}2026-04-01,West,Tea,5\n`));
  await expect(card(ui, "orders.csv")).toHaveCount(2);
  await button(ui.panel, "Refresh").click();
  await expect(ui.version).toHaveValue("2");
  await expectValues(ui.panel, [...before, "West sum of Revenue 5"]);
  await ui.version.selectOption("1");
  await expectValues(ui.panel, before);
});

test("the builder makes a chart and a table with no model", async ({ ui, model }) => {
  await openData(ui);
  await pick(ui, file("orders.csv", ORDERS));
  await button(ui.data, "Make a chart").click();
  await expectValues(ui.dataset, ["2026-01 sum of Revenue 140", "2026-02 sum of Revenue 310.5", "2026-03 sum of Revenue 30"]);
  await choice(ui.dataset, "Type").selectOption("Bar");
  await choice(ui.dataset, "Labels").selectOption("Region");
  await choice(ui.dataset, "Summary").selectOption("Mean");
  await choice(ui.dataset, "A series for each").selectOption("Product");
  await ui.dataset.getByRole("textbox", { name: "Title", exact: true }).fill("Mean order");
  await expect(ui.dataset.getByRole("img", { name: "Chart: Mean order" })).toBeVisible();
  await button(ui.dataset, "Create chart").click();
  await expect(ui.dataset).toBeHidden();
  await expect(ui.panelTitle).toHaveText("Mean order");
  await expectValues(ui.panel, ["North Tea 65 Coffee 250.5", "South Tea 40 Coffee 60"]);

  await button(ui.data, "Make a chart").click();
  await choice(ui.dataset, "Period").selectOption("Quarter");
  await button(ui.dataset, "Create table").click();
  await expectRows(ui.panel, ["2026-Q1 | 480.5"]);
  expect(model.requests).toEqual([]);
});

test("on a phone, the Data tab and the builder fit the screen", async ({ page, ui }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await ui.open("/");
  await button(page.getByRole("navigation", { name: "Panes" }), "Details").click();
  await ui.showInSide("Data");
  await pick(ui, file("orders.csv", ORDERS));
  await button(ui.data, "Make a chart").click();
  await expect(button(ui.dataset, "Create chart")).toBeInViewport({ ratio: 1 });
  await expect(button(ui.dataset, "Close")).toBeInViewport({ ratio: 1 });
  await expect(drawing(ui.dataset)).toBeVisible();
  const { x, width } = await box(drawing(ui.dataset));
  expect(x + width).toBeLessThanOrEqual(360);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("Seattle's mean high by month is charted and embedded, and only the sample rows reach the model", async ({ page, ui, api, model }) => {
  test.skip(!process.env.TANDEM_CORPUS, "Set TANDEM_CORPUS to a folder that has tables/seattle-weather.csv.");
  const source = path.join(process.env.TANDEM_CORPUS ?? "", "tables/seattle-weather.csv");
  const days = (await readFile(source, "utf8")).trim().split("\n").slice(1).map((line) => line.split(","));
  const mean = (month: string) => {
    const highs = days.filter(([date]) => date.startsWith(month)).map((day) => Number(day[2]));
    return highs.reduce((sum, high) => sum + high) / highs.length;
  };
  await ui.open("/");
  await ui.chat.getByLabel("Files to attach").setInputFiles(source);
  await expect(card(ui, "seattle-weather.csv")).toContainText("1,461 rows · 6 columns");

  const query = { dataset_id: "seattle-weather.csv", group_by: ["month(date)"], aggregates: [{ fn: "mean", column: "temp_max" }] };
  model.reply(toolCall("chart_generator", { chart_type: "line", title: "Mean high", query })).reply("It peaks in summer.");
  await ui.ask("Chart the mean high by month");
  await button(ui.panel, "Data").click();
  await expect(ui.panel.getByRole("row")).toHaveCount(49);
  for (const row of await ui.panel.getByRole("row").filter({ has: page.getByRole("cell") }).all()) {
    const [month, shown] = await row.getByRole("cell").allInnerTexts();
    // A long fraction is rounded for reading, and whole in the cell's title.
    expect(shown, month).toMatch(/^\d+\.\d\d$/);
    expect(Math.abs(Number(shown) - mean(month)), month).toBeLessThan(0.005001);
    expect(Number((await row.getByRole("cell").last().getAttribute("title")) ?? shown), month).toBeCloseTo(mean(month), 6);
  }

  await button(ui.panel, "Add to the document").click();
  const figure = ui.document.getByRole("figure");
  await expect(figure).toContainText("from seattle-weather.csv: mean of temp_max by month (date)");
  await values(figure).press("Home");
  await expect(figure.getByRole("tooltip")).toContainText(mean("2012-01").toFixed(4));
  const chat = await chatOf(page);
  await expect.poll(() => api.documentText(chat)).toMatch(/^!\[Mean high\]\(artifact:\d+\)\n$/);

  model.reply("You are welcome.");
  await ui.ask("Thanks");
  const sent = JSON.stringify(model.requests.map(({ body }) => body));
  // The last day is there as the end of its column's range.
  expect(days.map(([date]) => date).filter((date) => sent.includes(date))).toEqual(["2012-01-01", "2012-01-02", "2012-01-03", "2015-12-31"]);
});

test("files that wait to be uploaded arrive after their chat is left", async ({ page, ui, api }) => {
  const arrival = gate();
  await page.route("**/datasets?name=a.csv", (route) => arrival.pass().then(() => route.continue()));
  await ui.open(`/c/${await api.createChat()}`);
  await ui.showInSide("Data");
  await pick(ui, [file("a.csv", ORDERS), file("b.csv", "k,n\na,1\n")]);
  await arrival.reached;
  await page.getByRole("link", { name: "New chat", exact: true }).click();
  await expect(page).toHaveURL(/\/$/);
  arrival.release();
  await page.goBack();
  await ui.showInSide("Data");
  for (const name of ["a.csv", "b.csv"]) await expect(card(ui, name)).toBeVisible();
});

test("a correction that is made while another is being read keeps that one", async ({ page, ui }) => {
  const arrival = gate();
  let line: Promise<unknown> = arrival.pass();
  await page.route("**/read_dataset_again", (route) => (line = line.then(() => route.fetch()).then((response) => route.fulfill({ response }))));
  await openData(ui);
  await pick(ui, file("sizes.csv", "City,Price,Size\nKöln,1.50,2.50\nBonn,2.25,3.75\n"));
  await button(card(ui, "sizes.csv"), "Open").click();
  await choice(ui.dataset, "Type of Price").selectOption("Text");
  await choice(ui.dataset, "Type of Size").selectOption("Text");
  arrival.release();
  await expectRows(ui.dataset, ["Köln | 1.50 | 2.50", "Bonn | 2.25 | 3.75"]);
});
