// The gallery of all a user's artifacts.
import type { Page } from "@playwright/test";
import type { Api } from "./support/api";
import { expect, htmlPage, SALES, test } from "./support/fixtures";
import { box, button, link } from "./support/screen";

const items = (page: Page) => page.getByRole("list", { name: "Artifacts" }).getByRole("listitem");
const titles = (page: Page) => items(page).getByRole("button", { name: /^(?!Delete )/ });
const select = (page: Page, name: string) => page.getByRole("combobox", { name, exact: true });

async function fill(api: Api): Promise<void> {
  const [scripts, shop] = [await api.createChat("Scripts"), await api.createChat("Shop")];
  await api.createArtifact(scripts, "code", "Backup", { content: "archive = 'nightly'", language: "python" });
  await api.createArtifact(scripts, "code", "Deploy", { content: "fn ship() {}", language: "rust" });
  await api.createArtifact(shop, "html", "about us", { content: htmlPage("About", "<h1>Since 1924</h1>") });
  await api.createArtifact(shop, "bar_chart", "Chart of sales", { title: "Sales", data: SALES });
}

test("filters, order, search and layout narrow the list and live in the URL", async ({ page, ui, api }) => {
  await fill(api);
  const search = page.getByRole("searchbox", { name: "Search documents and artifacts" });
  await ui.open("/artifacts");
  await expect(titles(page)).toHaveText(["Chart of sales", "about us", "Deploy", "Backup"]);
  await select(page, "Sort").selectOption("A to Z");
  await expect(titles(page)).toHaveText(["about us", "Backup", "Chart of sales", "Deploy"]);
  await select(page, "Type").selectOption("Code");
  await expect(titles(page)).toHaveText(["Backup", "Deploy"]);
  await select(page, "Language").selectOption("Rust");
  await expect(titles(page)).toHaveText(["Deploy"]);
  await page.goBack();
  await expect(titles(page)).toHaveText(["Backup", "Deploy"]);
  await expect(select(page, "Language")).toHaveValue("");

  await button(page, "List").click();
  await search.fill("depl");
  await expect(titles(page)).toHaveText(["Deploy"]);
  await search.fill("zeppelin");
  await expect(page.getByText("No artifacts match")).toBeVisible();
  await search.fill("nightly");
  await expect(titles(page)).toHaveText(["Backup"]);

  await ui.reload();
  await expect(titles(page)).toHaveText(["Backup"]);
  await expect(search).toHaveValue("nightly");
  await expect(select(page, "Type")).toHaveValue("code");
  await expect(select(page, "Sort")).toHaveValue("title");
  await expect(button(page, "List")).toHaveAttribute("aria-pressed", "true");
});

test("the grid has real previews, and the list has rows", async ({ page, ui, api }) => {
  await fill(api);
  const item = (title: string) => items(page).filter({ hasText: title });
  const top = async (title: string) => (await box(item(title))).y;
  await ui.open("/artifacts");
  await expect(item("Backup").getByText("nightly")).toBeVisible();
  await expect(item("Chart of sales").getByText("North", { exact: true })).toBeVisible();
  await expect(item("about us").locator("iframe").contentFrame().getByText("Since 1924")).toBeVisible();
  expect(await top("about us")).toBe(await top("Chart of sales"));

  await button(page, "List").click();
  await expect(page.locator("iframe")).toHaveCount(0);
  await expect(items(page)).toHaveCount(4);
  expect(await top("about us")).toBeGreaterThan(await top("Chart of sales"));
});

test("what a link shows is marked as shared, and a filter with no choice is left out", async ({ page, ui, api }) => {
  const [open, closed] = [await api.createChat("Open"), await api.createChat("Closed")];
  for (const chat of [open, closed]) await api.writeDocument(chat, "# Plan\n\nSome words.");
  await api.createArtifact(open, "markdown", "Beside the plan", { content: "Not in the link." });
  await api.shareDocument(open);
  await ui.open("/artifacts");
  await expect(select(page, "Type")).toBeVisible();
  await expect(select(page, "Language")).toHaveCount(0);
  await expect(page.getByRole("listitem").filter({ hasText: "Shared" })).toHaveText([/Shared · Document.*Open/]);
});

test("an artifact is deleted after asking, and another leads to its chat", async ({ page, ui, api }) => {
  await fill(api);
  await ui.open("/artifacts?view=list");
  await button(page, "Delete Backup").click();
  await ui.confirm("Delete this artifact?", "Cancel");
  await button(page, "Delete Deploy").click();
  await ui.confirm("Delete this artifact?", "Delete");
  await expect(titles(page)).toHaveText(["Chart of sales", "about us", "Backup"]);

  await link(page, "Scripts").click();
  await expect(ui.title).toHaveText("Scripts");
  await expect(ui.panelTitle).toHaveText("Backup");
  await ui.showInSide("Artifacts");
  await expect(ui.index.getByRole("listitem")).toHaveText([/Backup/]);
});

test("the list pages past 200, with each artifact once", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const names = Array.from({ length: 205 }, (_, index) => `Note ${String(index).padStart(3, "0")}`);
  await Promise.all(names.map((name) => api.createArtifact(chat, "markdown", name, { content: name })));
  await ui.open("/artifacts?view=list&sort=title");
  await expect(items(page)).toHaveCount(200);
  await button(page, "Show more").click();
  await expect(titles(page)).toHaveText(names);
  await expect(button(page, "Show more")).toBeHidden();
});
