// Charts and tables in the document.
import { BY_REGION, drawing, expectRows, expectValues, ORDERS } from "./support/data";
import { blocks, expect, gate, test, toolCall } from "./support/fixtures";
import { button, chatOf } from "./support/screen";

const sales = (value: number) => ({ title: "Sales", data: [{ name: "North", value }] });

test("Insert adds a paragraph after the cursor's block, which is drawn and can be undone", async ({ page, ui, api }) => {
  const text = "One\ntwo\n\n- a\n- b\n# End";
  const chat = await api.createChatWith(text);
  await api.upload(chat, "orders.csv", ORDERS);
  const chart = await api.createArtifact(chat, "bar_chart", "Sales [1]", sales(30));
  const table = await api.make(chat, "query_dataset", { ...BY_REGION, save_as_table: "Totals" });
  await api.createArtifact(chat, "markdown", "Notes", { content: "Hello" });
  await ui.open(`/c/${chat}`);
  const [menu, figures] = [ui.document.getByRole("listbox", { name: "Insert" }), ui.document.getByRole("figure")];
  async function insert(name: string): Promise<void> {
    await button(ui.document, "Insert").click();
    await expect(menu.getByRole("option", { name: /Sales|Totals|Notes/ })).toHaveCount(2);
    await menu.getByRole("option", { name }).click();
    await expect(ui.editor).toBeFocused();
  }

  await ui.goToEndOfLine(4);
  await insert("Totals");
  await ui.goToEndOfLine(1);
  await insert("Sales [1]");
  // Each leaves an empty paragraph under it, to go on writing in.
  await api.expectDocument(chat, blocks("One\ntwo", `![Sales \\[1\\]](artifact:${chart})`, "", "- a\n- b", `![Totals](artifact:${table})`, "", "# End"));
  await expect(drawing(figures.first())).toContainText("North");
  await expectRows(figures.last(), ["North | 380.5", "South | 100.0"]);
  await expect(figures.locator("figcaption")).toHaveText(["from orders.csv: sum of Revenue by Region"]);
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+z");
  await api.expectDocument(chat, text);
  await expect(figures).toHaveCount(0);
});

test("an embed follows the latest version unless it is pinned", async ({ ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "bar_chart", "Sales", sales(30));
  const foreign = await api.createArtifact(await api.createChat(), "bar_chart", "Other", sales(1));
  await api.writeDocument(chat, `![Now](artifact:${id})\n\n![Then](artifact:${id}@1)\n\n![Gone](artifact:${foreign})\n\n\`\`\`\n![Code](artifact:${id})\n\`\`\`\n`);
  await ui.open(`/c/${chat}`);
  const figures = ui.document.getByRole("figure");
  for (const value of [45, 60]) {
    await expect(figures).toHaveCount(3);
    await api.addVersion(id, sales(value));
    await expectValues(figures.nth(0), [`North ${value}`]);
    await expectValues(figures.nth(1), ["North 30"]);
    await expect(figures.nth(2)).toContainText(`This chat has no artifact ${foreign}.`);
  }
  await figures.nth(1).hover();
  await button(ui.editor, "Open").nth(1).click();
  await expect(ui.version).toHaveValue("1");
});

test("typing does not draw an embed again, and a new version replaces it without a gap", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "bar_chart", "Sales", sales(30));
  await api.writeDocument(chat, `Intro\n\n![Sales](artifact:${id})\n`);
  await ui.open(`/c/${chat}`);
  await expect(drawing(ui.document)).toBeVisible();
  const answer = gate();
  let asked = 0;
  await page.route("**/render_document*", async (route) => {
    asked++;
    await answer.pass();
    await route.continue();
  });
  await ui.goToEndOfLine(1);
  await page.keyboard.type(" and\nmore");
  await api.expectDocument(chat, `Intro and\n\nmore\n\n![Sales](artifact:${id})\n`);
  expect(asked).toBe(0);

  await api.addVersion(id, sales(45));
  await expect.poll(() => asked).toBe(1);
  await expectValues(ui.document, ["North 30"]);
  answer.release();
  await expectValues(ui.document, ["North 45"]);
});

test("the model embeds a chart, and a branch's embed is of the branch's own copy", async ({ page, ui, api, model }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "bar_chart", "Sales", sales(30));
  model.reply(toolCall("append_to_document", { content: `![Sales](artifact:${id})` })).reply("Added.");
  await ui.open(`/c/${chat}`);
  await ui.ask("Put it in the report");
  expect(JSON.stringify(model.requests[0].body)).toContain("](artifact:");
  await expectValues(ui.document, ["North 30"]);

  await ui.reply.hover();
  await button(ui.reply, "Branch from here").click();
  await expect(page).not.toHaveURL(new RegExp(chat));
  const copy = Number(/artifact:(\d+)/.exec(await api.documentText(await chatOf(page)))?.[1]);
  expect(copy).not.toBe(id);
  await api.addVersion(copy, sales(45));
  await expectValues(ui.document, ["North 45"]);
  await ui.open(`/c/${chat}`);
  await expectValues(ui.document, ["North 30"]);
});
