// The jobs of the manual's guides, each from the first file to the hand-in. With TANDEM_PICTURES=docs/pictures it takes their pictures.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { inflateRawSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { file } from "./support/data";
import { expect, toolCall } from "./support/fixtures";
import { button, chatOf, link, type Screen } from "./support/screen";
import { cite, dropOn, pdf } from "./support/sources";
import { test } from "./support/team";

test.use({ viewport: { width: 1440, height: 860 } });
test.slow();

async function picture(page: Page, name: string): Promise<void> {
  if (process.env.TANDEM_PICTURES) await page.screenshot({ path: `${process.env.TANDEM_PICTURES}/${name}.png`, animations: "disabled" });
}

async function download(page: Page, control: Locator): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFile(await saved.path());
}

const wordsOf = (input: Buffer) => execFileSync("pandoc", ["--from=docx", "--to=plain", "--wrap=none"], { input }).toString();

/** Of a zip whose entries have their sizes before them. */
function partOf(zip: Buffer, name: string): string {
  const head = zip.indexOf(name) - 30;
  const start = head + 30 + name.length + zip.readUInt16LE(head + 28);
  return inflateRawSync(zip.subarray(start, start + zip.readUInt32LE(head + 18))).toString();
}

async function idOf(page: Page, title: string): Promise<number> {
  const { artifacts } = await (await page.request.get(`/api/app/artifacts?chatId=${await chatOf(page)}`)).json();
  return artifacts.find((artifact: { title: string }) => artifact.title === title).id;
}

const SHOPS = "Shop;Region\nHarbour;North\nMarket;North\nStation;South\nPark;West\n";
const REVENUE = { Harbour: 8200, Market: 6100, Station: 9400, Park: 4300 };

/** Through this month of 2026. */
function sales(months: number): string {
  const row = (month: number) => Object.entries(REVENUE).map(([shop, base], nth) => `2026-0${month}-01,${shop},"€${(base + month * (450 - 170 * nth)).toLocaleString("en")}"\n`);
  return `Month,Shop,Revenue\n${Array.from({ length: months }, (_, nth) => row(nth + 1).join("")).join("")}`;
}

/** €8,650 can be read in two ways. */
async function settleThousands(ui: Screen): Promise<void> {
  await button(ui.data, "8650").click();
  await expect(button(ui.data, "8650")).toBeHidden();
}

const BY_MONTH = "SELECT Month, Region, sum(Revenue) AS Revenue FROM sales JOIN shops USING (Shop) GROUP BY 1, 2";
const LATEST = `SELECT Region, Revenue, Growth FROM (SELECT *, Revenue / lag(Revenue) OVER (PARTITION BY Region ORDER BY Month) - 1 AS Growth FROM (${BY_MONTH}) m) g
WHERE Month = (SELECT max(Month) FROM sales) ORDER BY Revenue DESC`;

test("a monthly report goes out as Word and slides, and again with next month's file", async ({ page, ui, model }) => {
  await ui.open("/");
  await ui.showInSide("Data");
  await ui.data.getByLabel("Data files").setInputFiles([file("sales.csv", sales(5)), file("shops.csv", SHOPS)]);
  await expect(ui.data.getByRole("article")).toHaveCount(2);
  await settleThousands(ui);
  model.reply(toolCall("query_dataset", { sql: LATEST, save_as_table: "Latest month", formats: { Revenue: "€1,234", Growth: "1.2%" } }), toolCall("chart_generator", { chart_type: "line", title: "Revenue by region", unit: "€", query: { sql: BY_MONTH } }));
  model.reply("The north is the largest region, and grows fastest.");
  await ui.ask("How did each region do last month?");
  const [table, chart] = [await idOf(page, "Latest month"), await idOf(page, "Revenue by region")];
  const cell = (written: string, row: string, column: string) => `[${written}](artifact:${table}?row=${row}&column=${column})`;
  const north = `The north took ${cell("€17,950", "North", "Revenue")}, which is ${cell("4.2%", "North", "Growth")} more than the month before.`;
  const drawing = `![Revenue by region](artifact:${chart})`;
  model.reply(toolCall("update_document", { content: `# Monthly sales\n\n${north} The south took ${cell("€9,950", "South", "Revenue")}.\n\n${drawing}\n` })).reply("The report is in the document.");
  await ui.ask("Write that up as a short report");
  await expect(ui.editor.locator(".live-number.same")).toHaveCount(3);

  model.reply(toolCall("create_artifact", { artifact_type: "slides", title: "Board slides", content: `# Monthly sales\n\nFor the board\n\n---\n\n# The north leads\n\n- ${north}\n\n${drawing}` })).reply("Here are two slides.");
  await ui.more("Make slides from this document");
  await expect(ui.panel.getByRole("group", { name: "Slide 2", exact: true })).toContainText("€17,950");
  await ui.turnEnded();

  await ui.data.getByLabel("Data files").setInputFiles(file("sales.csv", sales(6)));
  await expect(ui.data.getByRole("article")).toHaveCount(3);
  await button(ui.data, /^Refresh all/).click();
  await expect(ui.data).toContainText("2 refreshed");
  await expect(ui.panel.getByRole("group", { name: "Slide 2", exact: true })).toContainText("€18,680");

  await ui.tab("Document").click();
  await expect(ui.editor.locator(".live-number.changed")).toHaveCount(3);
  await expect(ui.document.locator("tandem-chart")).toContainText("Jun 2026");
  await picture(page, "report");
  await button(ui.document, "Download").click();
  expect(wordsOf(await download(page, button(page, "Word")))).toContain("The north took €18,680, which is 4.1% more than the month before. The south took €10,060.");

  await ui.open(`/c/${await chatOf(page)}?artifact=${await idOf(page, "Board slides")}`);
  await button(ui.panel, "Download").click();
  expect(partOf(await download(page, link(ui.panel, "PowerPoint")), "ppt/slides/slide2.xml")).toContain("€18,680");
});

const STUDY = [
  "<h1>Green roofs in the old town</h1><p>We measured the rain that left 412 roofs over three winters.</p>",
  "<h2>Findings</h2><p>Planted roofs cut the runoff by 54% in the wet months. The effect was smaller in storms, when the soil was already full.</p><p>Owners paid about a third more than for slate, and most would choose a planted roof again.</p>",
];

test("a paper is written from a PDF, reviewed by a colleague, handed in, and found again", async ({ team, browser, model }) => {
  const [{ page, ui, api }, reviewer] = [team.owner, await team.colleague("Reviewer", "commenter")];
  const chat = await team.chat("# Should the town plant its roofs?", team.owner, reviewer);
  await dropOn(ui.chat, "roof-study.pdf", await pdf(browser, STUDY));
  await ui.showInSide("Sources");
  await expect(ui.sources).toContainText("2 pages");
  const [{ id }] = (await (await page.request.get(`/api/app/threads/${chat}/sources`)).json()).sources;
  const draft = (cost: string) => `# Should the town plant its roofs?

Planted roofs halve the water that reaches the drains ${cite(id, 2, "cut the runoff by 54% in the wet months", "(Roof study)")}. They always help.

They cost more than slate ${cite(id, 2, cost, "(Roof study)")}, so a grant may be needed.
`;
  model.reply(toolCall("update_document", { content: draft("paid twice as much as for slate") }));
  model.reply(toolCall("update_document", { content: draft("paid about a third more than for slate") })).reply("Both claims now have their quotes.");
  await ui.ask("Draft the paper from the study, and cite it");
  expect(model.requests[1].prompt).toContain("about a third more");
  await button(ui.review, "Keep all").click();
  await expect(reviewer.ui.editor.locator(".citation-mark")).toHaveText(["p. 2", "p. 2"]);
  await expect(reviewer.ui.review).toBeHidden();
  await expect(reviewer.ui.editor).not.toContainText("twice");

  await reviewer.suggest("always help", "help less in storms");
  await ui.editor.locator(".citation").first().click();
  await expect(ui.source.locator("mark, .source-mark").first()).toBeVisible();
  await expect(ui.editor.locator("ins")).toBeVisible();
  await expect(ui.source.locator("img")).not.toHaveJSProperty("naturalWidth", 0);
  await picture(page, "paper");
  await button(ui.editor, "Accept this suggestion").click();
  await expect.poll(() => api.documentText(chat)).toContain("They help less in storms.");
  await button(ui.document, "Download").click();
  expect(wordsOf(await download(page, button(page, "Word")))).toMatch(/help less in storms[^]*roof-study\.pdf, p\. 2.*cut the runoff by 54%/);

  await reviewer.ui.open("/");
  await reviewer.ui.openDrawer();
  await reviewer.ui.drawer.getByRole("searchbox").fill("grant");
  await reviewer.ui.drawer.getByRole("link", { name: /a grant may be needed/ }).click();
  await expect(reviewer.ui.editor).toContainText("Planted roofs halve");
});

const DASHBOARD = {
  "App.jsx": `import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";
import Trend from "./Trend";

export default function Shops() {
  return (
    <main className="p-6 space-y-4">
      <h1 className="text-2xl font-semibold">Our shops</h1>
      <div className="grid grid-cols-4 gap-3">
        {tandem.data.shops.map(({ Shop, Revenue }) => (
          <Card key={Shop}><CardHeader><CardDescription>{Shop}</CardDescription><CardTitle>€{Revenue.toLocaleString("en")}</CardTitle></CardHeader></Card>
        ))}
      </div>
      <Card><CardHeader><CardTitle>Revenue by month</CardTitle></CardHeader><CardContent><Trend /></CardContent></Card>
    </main>
  );
}
`,
  "Trend.jsx": `import { Bar, BarChart, XAxis, YAxis } from "recharts";
import { ChartContainer } from "@/components/ui/chart";

export default function Trend() {
  return (
    <ChartContainer config={{ Revenue: { color: "var(--chart-1)" } }} className="h-36 w-full">
      <BarChart data={tandem.data.months}><XAxis dataKey="Name" /><YAxis /><Bar dataKey="Revenue" fill="var(--color-Revenue)" isAnimationActive={false} /></BarChart>
    </ChartContainer>
  );
}
`,
};

test("an app is made on a spreadsheet, and shared", async ({ page, ui, model, browser }) => {
  await ui.open("/");
  await dropOn(ui.chat, "sales.csv", Buffer.from(sales(6)));
  await settleThousands(ui);
  const data = { shops: "SELECT Shop, sum(Revenue) AS Revenue FROM sales GROUP BY Shop", months: "SELECT to_char(Month, 'Mon') AS Name, sum(Revenue) AS Revenue FROM sales GROUP BY Month ORDER BY Month" };
  model.reply(toolCall("create_artifact", { artifact_type: "react", title: "Our shops", files: DASHBOARD, data })).reply("The dashboard reads your file, so Refresh keeps it current.");
  await ui.ask("Make a dashboard of this with shadcn/ui");
  await expect(ui.preview.getByText("€58,650")).toBeVisible();
  await expect(ui.preview.locator(".recharts-bar-rectangle")).toHaveCount(6);
  await picture(page, "app");

  await button(ui.panel, "Share").click();
  await button(page, "Create link").click();
  const visitor = await browser.newPage();
  await visitor.goto((await page.getByRole("dialog", { name: "Share" }).getByRole("link").getAttribute("href"))!);
  await expect(visitor.frameLocator("iframe").getByText("€58,650")).toBeVisible();
  await visitor.close();
});
