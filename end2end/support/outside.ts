// The `test` for work that leaves the app: a second, signed-out browser, and a report to send out.
import { readFile } from "node:fs/promises";
import type { Download, Locator, Page } from "@playwright/test";
import type { Api } from "./api";
import { BY_REGION, ORDERS } from "./data";
import { expect, test as base } from "./fixtures";
import { button } from "./screen";

export * from "./fixtures";

export const test = base.extend<{ visitor: Page }>({
  visitor: async ({ browser, browserConsole }, use) => {
    const context = await browser.newContext();
    browserConsole.watch(context);
    await use(await context.newPage());
    await context.close();
  },
});

export const TOTALS = ["North | 380.5", "South | 100.0"];

/** A chat called "Private plans", whose document has a heading, a chart and a table. */
export async function createReport(api: Api): Promise<{ chat: string; chart: number; table: number; text: string }> {
  const chat = await api.createChat("Private plans");
  await api.upload(chat, "orders.csv", ORDERS);
  const chart = await api.make(chat, "chart_generator", { chart_type: "bar", title: "Revenue", query: BY_REGION });
  const table = await api.make(chat, "query_dataset", { ...BY_REGION, save_as_table: "Totals" });
  const text = `# Quarterly report\n\n![Revenue](artifact:${chart})\n\n![Totals](artifact:${table})\n\nThe north leads.`;
  await api.writeDocument(chat, text);
  return { chat, chart, table, text };
}

export function section(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export async function chooseExport(page: Page, entry: string): Promise<void> {
  await button(page, "Download").click();
  await button(page.getByRole("group", { name: "Download as" }), entry).click();
}

export async function exported(page: Page, entry: string): Promise<Download> {
  const [download] = await Promise.all([page.waitForEvent("download"), chooseExport(page, entry)]);
  return download;
}

export async function bytesOf(download: Download): Promise<Buffer> {
  return readFile(await download.path());
}

/** The address of each request that the page and its frames make from now on. */
export function requestsOf(page: Page): string[] {
  const urls: string[] = [];
  page.on("request", (request) => urls.push(request.url()));
  return urls;
}

/** Makes a token in Settings, and gives the MCP server's entry in the configuration shown there. */
export async function mcpConfiguration(page: Page): Promise<{ url: string; headers: Record<string, string> }> {
  await page.getByLabel("Token name").fill("Agent");
  await button(page, "Create token").click();
  const snippet = section(page, "MCP").locator("pre");
  await expect(snippet).not.toContainText("YOUR_TOKEN");
  return JSON.parse(await snippet.innerText()).mcpServers.tandem;
}
