// The whole path through the workspace, and what must hold on every part of it.
import { drawChart, expect, gate, NO_MODEL, signUp, test, toolCall } from "./support/fixtures";
import { button, link } from "./support/screen";

test("the model writes the document and draws a chart, and both outlast a restart", async ({ page, ui, app, model, browserConsole }) => {
  const [beforeChart, afterChart] = [gate(), gate()];
  model
    .reply("Writing it now.", toolCall("update_document", { content: "# Sales report\n\nSouth leads." }))
    .reply(beforeChart, drawChart("Sales by region"))
    .reply(afterChart, "The report is ready.");
  const chart = ui.panel.getByRole("img", { name: "Chart: Sales by region" });

  await ui.open("/");
  await ui.send("Report on sales");
  await expect(ui.editor).toContainText("South leads.");
  await expect(page).toHaveURL(/\/c\/[\da-f-]{36}$/);

  beforeChart.release();
  await expect(chart.getByText("North").filter({ visible: true })).toHaveCount(1);
  await expect(ui.editor).toBeHidden();
  await expect(ui.reply).toHaveAttribute("aria-busy", "true");
  afterChart.release();
  await ui.turnEnded();

  await button(ui.panel, "Data").click();
  await expect(ui.panel.getByRole("row", { name: "South 45" })).toBeVisible();
  await ui.tab("Document").click();
  await expect(ui.editor).toContainText("South leads.");
  await expect(ui.panel).toBeHidden();

  browserConsole.allowServerAway();
  await app.restart();
  await ui.reload();
  await expect(ui.title).toHaveText("Report on sales");
  await expect(ui.questions).toHaveText(["Report on sales"]);
  await expect(ui.reply).toContainText(/Writing it now\..*Wrote the document.*The report is ready\./s);
  await expect(ui.editor).toContainText("South leads.");
  await ui.showInSide("Artifacts");
  await button(ui.index, /Sales by region/).click();
  await expect(chart).toBeVisible();
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("a chat, its document and its artifacts can be read", async ({ page, ui, api, model }) => {
    const chat = await api.createChat();
    model.reply(drawChart("Sales by region")).reply("Here is **the chart**.");
    await api.turn(chat, "Report on sales");
    await api.writeDocument(chat, "South leads.");

    await page.goto(`/c/${chat}`);
    await expect(page).toHaveTitle("Report on sales · Tandem");
    await expect(ui.questions).toHaveText(["Report on sales"]);
    await expect(ui.reply.getByRole("strong")).toHaveText("the chart");
    await expect(ui.document.getByText("South leads.")).toBeVisible();

    await link(ui.index, "See all chats' artifacts").click();
    await link(page, "Report on sales").click();
    await expect(ui.panel.getByRole("img", { name: "Chart: Sales by region" })).toBeVisible();
  });
});

test("with no model the document works, and the chat says how to connect one", async ({ page, context, ui, launch }) => {
  const app = await launch(NO_MODEL);
  await signUp(context, app);
  await ui.open(app.url);
  await expect(ui.chat.getByRole("note")).toContainText(/Connect a model.*TANDEM_BASE_URL/s);
  await expect(ui.composer).toHaveCount(0);

  await ui.replaceText("Written alone");
  await expect(ui.saveState).toHaveText("Saved");
  await expect(page).toHaveURL(/\/c\//);
  await ui.reload();
  await expect(ui.editor).toHaveText("Written alone");
});

test("hostile text stays text wherever it is shown", async ({ page, ui, model }) => {
  const hostile = "</title></script><img id=planted src=x onerror=alert(1)>";
  const label = "<b id=planted>";
  const planted = page.locator("#planted");
  const running = gate();
  model
    .reply(drawChart(hostile, [{ name: label, value: 1 }]))
    .reply(`Look: ${hostile}\n\n<script id=planted>alert(2)</script>\n\n[Click](javascript:alert(3))\n\n`, running);

  async function expectOnlyText(): Promise<void> {
    await expect(ui.questions).toHaveText([hostile]);
    await expect(ui.reply).toContainText(`Look: ${hostile}`);
    await expect(ui.reply).toContainText("<script id=planted>alert(2)</script>");
    await expect(ui.reply.getByText("Click")).not.toHaveAttribute("href");
    await expect(ui.title).toHaveText(hostile);
    await expect(page).toHaveTitle(`${hostile} · Tandem`);
    await expect(ui.panelTitle).toHaveText(hostile);
    await expect(ui.panel.getByRole("img").getByText(label, { exact: true }).filter({ visible: true })).toHaveCount(1);
    await ui.showInSide("Artifacts");
    await expect(ui.index).toContainText(hostile);
    await expect(planted).toHaveCount(0);
  }

  await ui.open("/");
  await ui.send(hostile);
  await expectOnlyText();
  running.release();
  await ui.turnEnded();
  await expectOnlyText();
  await ui.reload();
  await expectOnlyText();

  await ui.openDrawer();
  await expect(link(ui.drawer, hostile)).toBeVisible();
  await link(ui.drawer, "Artifacts").click();
  await expect(button(page, `Delete ${hostile}`)).toBeVisible();
  await expect(planted).toHaveCount(0);
});
