// Share links: making one, what someone who is signed out sees of it, and revoking it.
import type { Locator, Page } from "@playwright/test";
import { BY_REGION, choice, drawing, expectRows, expectValues } from "./support/data";
import { createReport, expect, htmlPage, requestsOf, SALES, section, test, TOTALS } from "./support/outside";
import { COUNTER } from "./support/preview";
import { box, button, link } from "./support/screen";

const dialogOf = (page: Page) => page.getByRole("dialog", { name: "Share", exact: true });
const toApi = (url: string) => url.includes("/api/") || url.endsWith(".wasm");

async function createLink(page: Page, opener: Locator, terms: Record<string, string> = {}): Promise<string> {
  const dialog = dialogOf(page);
  const [listed] = await Promise.all([page.waitForResponse(/list_shares/), opener.click()]);
  await listed.finished();
  for (const [name, label] of Object.entries(terms)) await choice(dialog, name).selectOption({ label });
  const [created] = await Promise.all([page.waitForResponse(/create_share/), button(dialog, "Create link").click()]);
  const { url } = await created.json();
  await expect(dialog.getByRole("link").first()).toHaveText(url);
  await button(dialog, "Close").click();
  return url;
}

test("a document's link is pinned or follows, and shows nothing else of the chat", async ({ page, ui, api, user, visitor }) => {
  const { chat, chart } = await createReport(api);
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+End");
  await page.keyboard.type(" Just typed.");
  const share = button(ui.document, "Share the document");
  const pinned = await createLink(page, share);
  const following = await createLink(page, share, { Shows: "Always the latest", Expires: "In 7 days" });
  await share.click();
  await expect(dialogOf(page).getByRole("listitem")).toHaveText([/Live: shows every later change · until /, /As it was on /]);
  await button(dialogOf(page), "Copy link").last().click();
  await ui.expectCopied(pinned);

  await api.writeDocument(chat, `${await api.documentText(chat)} Added later.`);
  await api.addVersion(chart, { title: "Revenue", data: SALES });
  const [requests, figures] = [requestsOf(visitor), visitor.getByRole("figure")];
  await visitor.goto(pinned);
  await expect(visitor).toHaveTitle("Quarterly report");
  await expect(visitor.getByRole("paragraph").last()).toHaveText("The north leads. Just typed.");
  await expectValues(figures.first(), ["North sum of Revenue 380.5", "South sum of Revenue 100"]);
  await expectRows(figures.last(), TOTALS);
  await expect(visitor.getByRole("button")).toHaveCount(0);
  for (const secret of ["Private plans", user.email, chat]) expect(await visitor.content()).not.toContain(secret);

  await visitor.goto(following);
  await expect(visitor.getByRole("main")).toContainText("Added later.");
  await expectValues(figures.first(), ["North 30", "South 45"]);
  expect(requests.filter(toApi)).toEqual([]);
});

test("a chart's link shows its values, with no legend button that would need the API", async ({ page, ui, api, visitor }) => {
  const { chat } = await createReport(api);
  const query = { ...BY_REGION, split_by: "Product" };
  const chart = await api.make(chat, "chart_generator", { chart_type: "bar", title: "By product", query });
  await ui.open(`/c/${chat}?artifact=${chart}`);
  await expect(button(ui.panel, "Tea")).toBeVisible();
  const pinned = await createLink(page, button(ui.panel, "Share"));
  const following = await createLink(page, button(ui.panel, "Share"), { Shows: "Always the latest" });
  await api.addVersion(chart, { title: "By product", data: SALES });

  const figure = visitor.getByRole("figure");
  await visitor.goto(pinned);
  await expect(drawing(figure)).toContainText("Coffee");
  await expect(figure).toContainText("orders.csv");
  await figure.getByRole("application", { name: "Values" }).press("Home");
  await expect(figure.getByRole("tooltip")).toContainText("North");
  await expect(visitor.getByRole("button")).toHaveCount(0);
  await visitor.goto(following);
  await expectValues(figure, ["North 30", "South 45"]);
});

test("a shared component runs in the sandbox, fills the window, and can be downloaded", async ({ page, ui, api, visitor }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}?artifact=${await api.createArtifact(chat, "react", "Counter", { content: COUNTER })}`);
  const requests = requestsOf(visitor);
  await visitor.goto(await createLink(page, button(ui.panel, "Share")));
  const frame = visitor.locator("iframe");
  await expect(frame).toHaveAttribute("sandbox", "allow-scripts allow-forms");
  await button(frame.contentFrame(), "Count 0").click();
  await expect(button(frame.contentFrame(), "Count 1")).toBeVisible();
  expect((await box(frame)).height).toBeGreaterThan(visitor.viewportSize()!.height - 100);
  await expect(visitor.getByRole("link").or(button(visitor, /Point and ask|Fix it/))).toHaveCount(0);
  const [download] = await Promise.all([visitor.waitForEvent("download"), button(visitor, "Download as one HTML file").click()]);
  expect(download.suggestedFilename()).toMatch(/^counter\.html$/i);
  expect(requests.filter(toApi)).toEqual([]);
});

test("a shared page has storage of its own while it is open, and never the owner's", async ({ page, ui, api, visitor }) => {
  const tally = `<h1></h1><button>Add</button><script>
const draw = () => (document.querySelector("h1").textContent = "Tally " + (localStorage.tally ?? 0));
document.querySelector("button").onclick = () => { localStorage.tally = Number(localStorage.tally ?? 0) + 1; draw(); };
draw();
</script>`;
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "html", "Tally", { content: htmlPage("Tally", tally) });
  const storage = `/api/app/artifacts/${id}/storage`;
  await expect(await page.request.put(storage, { data: { items: { tally: "41" } } })).toBeOK();
  await ui.open(`/c/${chat}?artifact=${id}`);
  await expect(ui.preview.getByRole("heading")).toHaveText("Tally 41");
  const url = await createLink(page, button(ui.panel, "Share"));

  // The owner's own browser has the cookie that could fetch it.
  for (const reader of [visitor, page]) {
    await reader.goto("about:blank");
    const [requests, frame] = [requestsOf(reader), reader.locator("iframe").contentFrame()];
    await reader.goto(url);
    await expect(frame.getByRole("heading")).toHaveText("Tally 0");
    await button(frame, "Add").click();
    await expect(frame.getByRole("heading")).toHaveText("Tally 1");
    await expect(button(reader, /^Console/)).toBeHidden();
    await button(reader, "Reload the preview").click();
    await button(frame, "Add").click();
    await expect(frame.getByRole("heading")).toHaveText("Tally 2");
    await reader.reload();
    await expect(frame.getByRole("heading")).toHaveText("Tally 0");
    expect(requests.filter(toApi)).toEqual([]);
  }
  expect((await (await page.request.get(storage)).json()).items).toEqual({ tally: "41" });
});

test("a reader gets the console when the page fails", async ({ page, ui, api, visitor }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}?artifact=${await api.createArtifact(chat, "html", "Broken", { content: "<p>Hi</p><script>oops()</script>" })}`);
  await visitor.goto(await createLink(page, button(ui.panel, "Share")));
  await expect(visitor.getByRole("log")).toContainText("oops is not defined");
  await button(visitor, /^Console/).click();
  await expect(visitor.getByRole("log")).toBeHidden();
});

test("Settings lists the links, and one that is revoked stops working", async ({ page, ui, api, visitor, browserConsole }) => {
  browserConsole.allowFailedRequest(/404 .*\/s\//);
  const { chat, table } = await createReport(api);
  await ui.open(`/c/${chat}?artifact=${table}`);
  const ofTable = await createLink(page, button(ui.panel, "Share"));
  await ui.tab("Document").click();
  const ofDocument = await createLink(page, button(ui.document, "Share the document"));

  await ui.open("/settings");
  const links = section(page, "Share links");
  await expect(link(links, "The document of “Private plans”")).toHaveAttribute("href", ofDocument);
  await expect(links.getByRole("listitem").filter({ hasText: "Totals" })).toContainText("in “Private plans”");
  await button(links.getByRole("listitem").filter({ hasText: "The document of" }), "Revoke link").click();
  await ui.confirm("Revoke this link?", "Revoke");
  await expect(links.getByRole("link")).toHaveText(["Totals"]);

  expect((await visitor.goto(ofDocument))?.status()).toBe(404);
  await expect(visitor.getByRole("alert")).toHaveText("This link has expired, was revoked, or never existed.");
  await visitor.goto(ofTable);
  await expectRows(visitor.getByRole("main"), TOTALS);
});

test("a link is revoked from the dialog that made it", async ({ page, ui, api }) => {
  await ui.open(`/c/${await api.createChatWith("Hello")}`);
  const url = await createLink(page, button(ui.document, "Share the document"));
  await button(ui.document, "Share the document").click();
  await button(dialogOf(page), "Revoke link").click();
  await ui.confirm("Revoke this link?", "Revoke");
  await expect(dialogOf(page).getByRole("link")).toHaveCount(0);
  expect((await page.request.get(url)).status()).toBe(404);
  await page.keyboard.press("Escape");
  await expect(dialogOf(page)).toBeHidden();
});

test("every tab of a chat says that it is shared live, for as long as a link follows it", async ({ page, ui, api, openTab }) => {
  const chat = await api.createChatWith("Hello");
  await api.shareDocument(chat);
  await ui.open(`/c/${chat}`);
  const other = await openTab(`/c/${chat}`);
  const [here, there] = [button(page, "Shared live"), button(other.page, "Shared live")];
  await expect(here).toHaveCount(0);
  await createLink(page, button(ui.document, "Share the document"), { Shows: "Always the latest" });
  await expect(here).toBeVisible();

  await there.click();
  await button(other.page.getByRole("group", { name: "Shared live" }), "The document").click();
  await button(dialogOf(other.page).getByRole("listitem").filter({ hasText: "Live" }), "Revoke link").click();
  await other.ui.confirm("Revoke this link?", "Revoke");
  await expect(there).toHaveCount(0);
  await expect(here).toHaveCount(0);
});
