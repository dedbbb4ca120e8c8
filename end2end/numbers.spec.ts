// What was left out or is in doubt stays beside the numbers, and Refresh takes the right file.
import { readFile } from "node:fs/promises";
import { BY_REGION, choice, expectRows, expectValues, file, ORDERS } from "./support/data";
import { expect, test, toolCall } from "./support/fixtures";
import { box, button, link, type Screen } from "./support/screen";

const card = (ui: Screen, name: string) => ui.data.getByRole("article", { name, exact: true });
const notes = (within: Screen["panel"]) => within.getByRole("list", { name: "Notes on the numbers" });
const draw = (query: object) => toolCall("chart_generator", { chart_type: "bar", title: "Revenue", query });

test("subtotals and a doubtful total reach the model and the chart, until the user answers", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  await api.upload(chat, "sales.csv", "Region,Shop,Revenue\nNorth,A,10\nNorth,B,20\nNorth Total,,30\nSouth,D,5\nSouth,E,7\nSouth Total,,13\n");
  model.reply(draw(BY_REGION)).reply("One row is in doubt.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Revenue by region");
  expect(model.requests[1].prompt).toContain("Is it a total?");
  await expect(notes(ui.panel).getByRole("listitem")).toContainText(["Counted row 7 (“South Total”)", "Left out 1 total row"]);

  await ui.showInSide("Data");
  await button(card(ui, "sales.csv"), "Yes, leave it out").click();
  await expect(card(ui, "sales.csv")).toContainText("4 rows");
  await button(ui.panel, "Refresh").click();
  await expectValues(ui.panel, ["North sum of Revenue 30", "South sum of Revenue 12"]);
  await expect(notes(ui.panel).getByRole("listitem")).toHaveText([/Left out 2 total rows/]);
  await button(ui.panel, "Add to the document").click();
  await expect(ui.document.getByRole("figure")).toContainText("Left out 2 total rows");

  await button(card(ui, "sales.csv"), "Open").click();
  await choice(ui.dataset, "Total rows").selectOption("Counted");
  await expect(ui.dataset).toContainText("1–6 of 6 rows");
});

test("Refresh asks before it takes a file of another name, and is up to date only until the next upload", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  await api.upload(chat, "orders.csv", ORDERS);
  model.reply(draw(BY_REGION)).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Revenue by region");
  await button(ui.panel, "Refresh").click();
  await expect(ui.panel.getByText("Up to date with orders.csv")).toBeVisible();

  await api.upload(chat, "april.csv", "Day,Region,Product,Revenue\n2026-04-01,West,Tea,5\n");
  await expect(ui.panel.getByText("Up to date")).toBeHidden();
  await button(ui.panel, "Refresh").click();
  const question = ui.panel.getByRole("group", { name: "File to use" });
  await expect(question.getByRole("button")).toHaveText(["april.csv", "Keep orders.csv"]);
  await button(question, "april.csv").click();
  await expectValues(ui.panel, ["West sum of Revenue 5"]);
  await expect(ui.panel.getByText("from april.csv")).toBeVisible();
});

test("a sheet offers its tables, and one made by hand has its title", async ({ ui }) => {
  await ui.open("/");
  await ui.showInSide("Data");
  const year = "Sales\nItem,Amount\nTea,1234567.123456789\nCups,2\n\nCosts\nItem,Amount\nRent,30\nPay,40\n";
  await ui.data.getByLabel("Data files").setInputFiles(file("year.csv", year));
  await button(card(ui, "year.csv · Sales"), "Open").click();
  await expectRows(ui.dataset, ["Tea | 1,234,567.12", "Cups | 2"]);
  await choice(ui.dataset, "Table").selectOption("Costs");
  await expectRows(ui.dataset, ["Rent | 30", "Pay | 40"]);
  await button(ui.dataset, "Close").click();

  await button(card(ui, "year.csv · Costs"), "Make a chart").click();
  await ui.dataset.getByRole("textbox", { name: "Title", exact: true }).fill("What it costs");
  await button(ui.dataset, "Create table").click();
  await expect(ui.panelTitle).toHaveText("What it costs");
});

test("a download has the series that the legend shows", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "bar_chart", "Sales", { data: [{ name: "North", Tea: 1, Cups: 2 }], series: ["Tea", "Cups"] });
  await ui.open(`/c/${chat}?artifact=${id}`);
  await button(ui.panel, "Tea").click();
  await expect(button(ui.panel, "Tea")).toHaveAttribute("aria-pressed", "false");
  await button(ui.panel, "Download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), link(ui.panel, "CSV").click()]);
  expect(await readFile(await download.path(), "utf8")).toBe("Name,Cups\nNorth,2\n");
});

test("on a phone, a wide heading wraps and leaves room for the numbers", async ({ page, ui, api }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  const chat = await api.createChat();
  const heading = "Mean revenue of each shop in the last twelve months";
  const id = await api.createArtifact(chat, "table", "Shops", { columns: ["Region", heading], rows: [["North", 4]] });
  await ui.open(`/c/${chat}?artifact=${id}`);
  const { x, width } = await box(ui.panel.getByRole("cell", { name: "4" }));
  expect(x + width).toBeLessThanOrEqual(390);
  expect(await ui.panel.getByText(heading).evaluate((text) => text.scrollWidth <= text.clientWidth)).toBe(true);
});

test("a dataset's dialog stays in view when the window narrows", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await api.upload(chat, "a.csv", "k,n\na,1\n");
  await ui.open(`/c/${chat}`);
  await ui.showInSide("Data");
  await button(ui.data, "Make a chart").click();
  await page.setViewportSize({ width: 390, height: 800 });
  await button(ui.dataset, "Close").click();
  await expect(ui.composer).toBeVisible();
});
