// Charts and tables to work with: their marks, values, legends, controls and downloads.
import { readFile } from "node:fs/promises";
import type { Locator } from "@playwright/test";
import { choice, drawing, expectRows, expectValues, marks, ORDERS, values } from "./support/data";
import { test as base, expect, SALES } from "./support/fixtures";
import { box, button, link } from "./support/screen";

const DRINKS = {
  title: "Drinks",
  series: ["Tea", "Coffee"],
  data: [{ name: "North", Tea: 30, Coffee: 10 }, { name: "South", Tea: 20, Coffee: 1200 }],
};

const test = base.extend<{ show: (type: string, payload: object) => Promise<void> }>({
  show: ({ ui, api }, use) =>
    use(async (type, payload) => {
      const chat = await api.createChat();
      await api.createArtifact(chat, type, "Figure", payload);
      await ui.open(`/c/${chat}`);
      await ui.tab("Figure").click();
      await expect(ui.panelTitle).toHaveText("Figure");
    }),
});

const points = (...pairs: [string | number, number | null][]) => ({ title: "Points", data: pairs.map(([name, value]) => ({ name: String(name), value })) });

async function middle(shape: Locator): Promise<[number, number]> {
  const { x, y, width, height } = await box(shape);
  return [x + width / 2, y + height / 2];
}

test("values show under the pointer and by the arrow keys", async ({ page, ui, show }) => {
  await show("bar_chart", DRINKS);
  const tip = ui.panel.getByRole("tooltip");
  await page.mouse.move(...(await middle(marks(ui.panel, "rect", 2).last())));
  await expect(tip).toHaveText("SouthTea 20Coffee 1,200");
  await page.mouse.move(0, 0);
  await expect(tip).toBeHidden();

  await button(ui.panel, "Data").press("Tab");
  await expect(values(ui.panel)).toBeFocused();
  await expectValues(ui.panel, ["North Tea 30 Coffee 10", "South Tea 20 Coffee 1,200"]);
  await page.keyboard.press("ArrowLeft");
  await expect(ui.panel.locator("[aria-live=polite]")).toHaveText("North: Tea 30, Coffee 10");
  await page.keyboard.press("Escape");
  await expect(tip).toBeHidden();
  await expect(ui.panel).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(ui.panel).toBeHidden();
});

test.describe(() => {
  test.use({ hasTouch: true });

  test("a tapped slice shows its label as text, until a tap elsewhere", async ({ page, ui, show }) => {
    await show("pie_chart", points(["<img src=x> 'A' & B", 3], ["C", 1]));
    await page.touchscreen.tap(...(await middle(drawing(ui.panel).locator("polygon").last())));
    await expect(ui.panel.getByRole("tooltip")).toHaveText("C1 (25.0%)");
    await expectValues(ui.panel, ["<img src=x> 'A' & B 3 (75.0%)", "C 1 (25.0%)"]);
    await ui.composer.tap();
    await expect(ui.panel.getByRole("tooltip")).toBeHidden();
  });
});

test("the legend switches a series off and on, at any width, and makes no version", async ({ page, ui, show, browserConsole }) => {
  await show("bar_chart", DRINKS);
  const [coffee, tea] = [button(ui.panel, "Coffee"), marks(ui.panel, "rect", 1).last()];
  const { height } = await box(tea);
  await coffee.press("Space");
  await expect(coffee).toHaveAttribute("aria-pressed", "false");
  await expect(coffee).toBeFocused();
  await expect(marks(ui.panel, "rect", 2)).toHaveCount(0);
  expect((await box(tea)).height, "the axis follows").toBeGreaterThan(height * 10);
  await expectValues(ui.panel, ["North Tea 30", "South Tea 20"]);

  await button(ui.panel, "Full screen").click();
  await expect(async () => {
    const [[x, y], { x: left, y: top, width, height }] = [await middle(drawing(ui.panel).getByText("Coffee")), await box(coffee)];
    expect(x > left && x < left + width && y > top && y < top + height, "the button lies over its name").toBe(true);
  }).toPass();
  browserConsole.allowFailedRequest(/\/drawing/);
  await page.route("**/drawing?*", (route) => route.abort(), { times: 1 });
  await coffee.click();
  await expect(ui.panel.getByRole("alert")).toHaveText("The chart could not be drawn again.");
  await coffee.click();
  await expect(marks(ui.panel, "rect", 2)).toHaveCount(3);
  await expect(ui.panel.getByRole("alert")).toBeHidden();
  await expect(ui.version.getByRole("option")).toHaveCount(1);
});

for (const [axis, type, labels] of [
  ["time", "line_chart", ["2026-01-01", "2026-01-11", "2026-02-10"]],
  ["number", "line_chart", [0, 10, 40]],
  ["number", "scatter_chart", [0, 10, 40]],
] as const) {
  test(`a ${type} has a true ${axis} axis`, async ({ page, ui, show }) => {
    await show(type, points([labels[0], 5], [labels[1], 9], [labels[2], 7]));
    await expect(marks(ui.panel, "circle", 1)).toHaveCount(3);
    const [first, second, third] = await Promise.all((await marks(ui.panel, "circle", 1).all()).map(middle));
    expect((second[0] - first[0]) / (third[0] - first[0])).toBeCloseTo(0.25, 2);
    await page.mouse.move(...second);
    await expect(ui.panel.getByRole("tooltip")).toHaveText(new RegExp(`^${labels[1]}.*9$`));
  });
}

test("a missing value is a gap in the line", async ({ ui, show }) => {
  await show("line_chart", points(["A", 1], ["B", 2], ["C", null], ["D", 4], ["E", 3]));
  await expect(marks(ui.panel, "polyline", 1)).toHaveCount(2);
  await expectValues(ui.panel, ["A 1", "B 2", "C No value", "D 4", "E 3"]);
});

test("a very long series is thinned, and keeps its peaks", async ({ page, ui, show }) => {
  const spikes: Record<number, number> = { 12_345: 900, 31_111: -700 };
  await show("line_chart", { title: "Long", data: Array.from({ length: 40_000 }, (_, nth) => ({ name: `${nth}`, value: spikes[nth] ?? nth % 7 })) });
  const drawn = await marks(ui.panel, "polyline", 1).evaluate((line: SVGPolylineElement) =>
    [...line.points].map((point) => point.matrixTransform(line.getScreenCTM() ?? undefined)).map(({ x, y }) => ({ x, y })),
  );
  expect(drawn.length).toBeLessThan(2000);
  drawn.sort((a, b) => a.y - b.y);
  for (const [{ x, y }, tip] of [[drawn[0], "12345900"], [drawn[drawn.length - 1], "31111−700"]] as const) {
    await page.mouse.move(x, y);
    await expect(ui.panel.getByRole("tooltip")).toHaveText(tip);
  }
});

test("the controls change any chart's type, titles and series, each time as a version", async ({ ui, show }) => {
  await show("bar_chart", DRINKS);
  const form = ui.panel.getByRole("form", { name: "Chart" });
  const check = (name: string) => form.getByRole("checkbox", { name });
  async function change(version: string, edit: () => Promise<unknown>): Promise<void> {
    await button(ui.panel, "Edit").click();
    await edit();
    await button(form, "Save version").click();
    await expect(ui.version).toHaveValue(version);
    await expect(form).toBeHidden();
  }
  const bars = () => Promise.all([1, 2].map((series) => box(marks(ui.panel, "rect", series).last())));

  await change("2", () => check("Stacked").check());
  let [tea, coffee] = await bars();
  expect([coffee.x, coffee.y + coffee.height]).toEqual([expect.closeTo(tea.x, 0), expect.closeTo(tea.y, 0)]);
  await change("3", () => check("Horizontal").check());
  [tea, coffee] = await bars();
  expect([coffee.x, coffee.y]).toEqual([expect.closeTo(tea.x + tea.width, 0), expect.closeTo(tea.y, 0)]);
  await change("4", async () => {
    await form.getByRole("textbox", { name: "Y axis title" }).fill("Cups");
    await expect(drawing(form)).toContainText("Cups");
    await choice(form, "Type").selectOption("Pie");
    await expect(form.getByRole("alert")).toContainText("Keep one series");
    await check("Coffee").uncheck();
    await form.getByRole("textbox", { name: "Title", exact: true }).fill("Tea alone");
  });
  await expect(ui.panelTitle).toHaveText("Tea alone");
  await expectValues(ui.panel, ["North 30 (60.0%)", "South 20 (40.0%)"]);
  await button(ui.panel, "Data").click();
  await expectRows(ui.panel, ["North | 30", "South | 20"]);
  await change("5", async () => {
    await choice(form, "Type").selectOption("Bar");
    await check("Coffee").check();
  });
  await button(ui.panel, "Data").click();
  await expectRows(ui.panel, ["North | 30 | 10", "South | 20 | 1200"]);
});

test("a chart downloads as SVG, PNG and CSV, where a formula stays text", async ({ page, ui, show }) => {
  await show("bar_chart", { title: "Sales", data: [...SALES.slice(0, 1), { name: "=1+1", value: -5 }] });
  async function download(format: string): Promise<Buffer> {
    const menu = ui.panel.getByRole("group", { name: "Download as" });
    await button(ui.panel, "Download").click();
    const [saved] = await Promise.all([page.waitForEvent("download"), link(menu, format).click()]);
    await expect(menu).toBeHidden();
    expect(saved.suggestedFilename()).toMatch(new RegExp(`^Figure.*\\.${format.toLowerCase()}$`));
    return readFile(await saved.path());
  }
  expect(String(await download("SVG"))).toMatch(/^<svg .*North/s);
  expect((await download("PNG")).toString("latin1", 1, 4)).toBe("PNG");
  expect(String(await download("CSV"))).toBe("Name,value\nNorth,30\n'=1+1,-5\n");
});

test("a table sorts and filters all its rows, and only those in view are in the page", async ({ ui, show }) => {
  await show("table", { columns: ["Item", "Count"], rows: Array.from({ length: 20_000 }, (_, nth) => [`item ${nth}`, (nth * 7) % 20_000]) });
  const [rows, scroller] = [ui.panel.getByRole("row"), ui.panel.getByRole("group", { name: "Rows" })];
  const cell = (name: string) => ui.panel.getByRole("cell", { name, exact: true });
  await expect(ui.panel.getByRole("status")).toHaveText("20,000 rows");
  await scroller.evaluate((scroller) => scroller.scrollTo(0, 32 * 10_000));
  await expect(cell("item 10000")).toBeInViewport({ ratio: 1 });
  expect((await box(cell("item 10000"))).y - (await box(scroller)).y, "just under the header").toBe(32);
  await scroller.press("End");
  await expect(cell("item 19999")).toBeInViewport();
  expect(await rows.count()).toBeLessThan(100);

  await ui.panel.getByRole("searchbox", { name: "Filter rows" }).fill("item 1234");
  await expect(ui.panel.getByRole("status")).toHaveText("24 of 20,000 rows");
  await ui.panel.getByRole("searchbox", { name: "Filter rows" }).clear();
  await scroller.evaluate((scroller) => scroller.scrollTo(0, 0));
  await button(ui.panel, "Count").click();
  await expect(rows.nth(3).getByRole("cell").last()).toHaveText("2");
  await button(ui.panel, "Count").click();
  await expect(ui.panel.getByRole("columnheader", { name: "Count" })).toHaveAttribute("aria-sort", "descending");
  await expect(rows.nth(1).getByRole("cell").last()).toHaveText("19999");
});

test("a pie of one series keeps its slices after Refresh", async ({ ui, api }) => {
  const chat = await api.createChat();
  await api.upload(chat, "orders.csv", ORDERS);
  const sql = "SELECT Region, Product, sum(Revenue) AS Revenue FROM orders GROUP BY 1, 2 ORDER BY 1, 2";
  const chart = await api.make(chat, "chart_generator", { chart_type: "bar", title: "Tea alone", query: { sql } });
  await ui.open(`/c/${chat}?artifact=${chart}`);
  const form = ui.panel.getByRole("form", { name: "Chart" });
  await button(ui.panel, "Edit").click();
  await choice(form, "Type").selectOption("Pie");
  await form.getByRole("checkbox", { name: "Coffee" }).uncheck();
  await button(form, "Save version").click();
  await expect(ui.version).toHaveValue("2");
  await button(ui.panel, "Refresh").click();
  await expect(ui.panel).toContainText("Up to date with orders.csv");
  await button(ui.panel, "Data").click();
  await expectRows(ui.panel, ["North | 130", "South | 40"]);
});

test("a reference line at zero is saved", async ({ ui, show }) => {
  await show("bar_chart", DRINKS);
  const form = ui.panel.getByRole("form", { name: "Chart" });
  await button(ui.panel, "Edit").click();
  await form.getByRole("textbox", { name: "Reference line at" }).fill("0");
  await expect(drawing(form)).toContainText("Reference: 0");
  await button(form, "Save version").click();
  await expect(form).toBeHidden();
  await expect(drawing(ui.panel)).toContainText("Reference: 0");
});
