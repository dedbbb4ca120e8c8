// What the canvas shows, and when it may switch by itself.
import { drawChart, expect, fence, gate, python, rewriteDocument, test } from "./support/fixtures";
import { button } from "./support/screen";

test("an artifact gets a badge, and not the canvas, while the user types", async ({ page, ui, model }) => {
  const typing = gate();
  model.reply(typing, drawChart("Sales")).reply("Done.");
  await ui.open("/");
  await ui.send("Draw a chart");
  await ui.editor.pressSequentially("Before");
  typing.release();
  await expect(ui.tab("Sales")).toHaveAccessibleName("Sales New");
  await page.keyboard.type(" and after");
  await expect(ui.editor).toHaveText("Before and after");
  await expect(ui.panel).toBeHidden();

  await ui.tab("Sales").click();
  await expect(ui.panelTitle).toHaveText("Sales");
  await expect(ui.tab("Sales")).toHaveAccessibleName("Sales");
});

test("what the user chose holds for the rest of that turn only", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  await api.createArtifact(chat, "markdown", "Notes", { content: "Hello" });
  const chosen = gate();
  model.reply(chosen, drawChart("Spring")).reply("Done.");
  model.reply(drawChart("Summer"), drawChart("Autumn")).reply("Done.");
  await ui.open(`/c/${chat}`);
  await ui.send("Draw a chart");
  await ui.tab("Notes").click();
  chosen.release();
  await ui.turnEnded();
  await ui.showInSide("Artifacts");
  await expect(button(ui.index, /Spring/)).toContainText("New");
  await expect(ui.panelTitle).toHaveText("Notes");

  await ui.ask("Draw two more");
  await expect(ui.tab("Autumn")).toHaveAccessibleName("Autumn New");
  await expect(ui.panelTitle).toHaveText("Summer");
});

test("a turn that draws a chart and then writes the document ends on the document", async ({ ui, model }) => {
  const drawn = gate();
  model.reply(drawChart("Sales")).reply(drawn, rewriteDocument("Sales rose.")).reply("Done.");
  await ui.open("/");
  await ui.send("Write a report");
  await expect(ui.panelTitle).toHaveText("Sales");
  drawn.release();
  await ui.turnEnded();
  await expect(ui.panel).toBeHidden();
  await expect(ui.editor).toContainText("Sales rose.");
});

test("a long fence streams in the canvas, and does not flood the chat", async ({ ui, model }) => {
  const [more, end] = [gate(), gate()];
  model.reply("Here is rates.py:\n\n```python\n", python("early", 100), more, python("late", 100), end, "```\n");
  await ui.open("/");
  await ui.send("List the rates");
  await expect(ui.draft).toContainText("early_100 = 100");
  await expect(ui.card("Writing… 100 lines")).toBeVisible();
  more.release();
  await expect(ui.draft).toContainText("late_100 = 100");
  await expect(ui.card("Writing… 200 lines")).toBeVisible();
  await expect(ui.reply).not.toContainText("early_");

  end.release();
  await expect(ui.panelTitle).toHaveText("rates.py");
  await expect(ui.draft).toBeHidden();
  await expect(ui.card(/rates\.py.*200 lines/)).toBeVisible();
});

test("a streaming fence that the user closed stays closed", async ({ ui, model }) => {
  const [closed, end] = [gate(), gate()];
  model.reply("Here is rates.py:\n\n```python\n", python("early"), closed, python("late"), end, "```\n");
  await ui.open("/");
  await ui.send("List the rates");
  await button(ui.draft, "Close").click();
  closed.release();
  await expect(ui.card("Writing… 40 lines")).toBeVisible();
  await expect(ui.editor).toBeVisible();
  end.release();
  await expect(ui.tab("rates.py")).toHaveAccessibleName("rates.py New");
  await expect(ui.editor).toBeVisible();
});

test("a new chat's first artifact opens from the stream, with no further request", async ({ page, ui, model }) => {
  const requests: string[] = [];
  model.reply(fence("python rates.py", python("rate")));
  await ui.open("/");
  await expect(ui.editor).toBeVisible();
  page.on("request", (request) => requests.push(new URL(request.url()).pathname.split("/").at(-1) ?? ""));
  await ui.ask("List the rates");
  await expect(ui.panel).toContainText("rate_20 = 20");
  await expect(page).toHaveURL(/\/c\/[\da-f-]{36}\?artifact=\d+$/);
  expect(requests.filter((name) => !["favicon.svg", "split_rest.wasm"].includes(name ?? "")).sort()).toEqual(["create_thread", "events", "send_message"]);
});

test("an unknown type and an unfit payload each get a banner and their JSON", async ({ ui, api }) => {
  const chat = await api.createChat();
  const unknown = await api.createArtifact(chat, "hologram", "Future", { depth: 3 });
  await api.createArtifact(chat, "bar_chart", "Broken", { data: true });
  await ui.open(`/c/${chat}?artifact=${unknown}`);
  await expect(ui.panel.getByRole("alert")).toContainText("no renderer for the type “hologram”");
  await expect(ui.panel.getByText(/\{\n {2}"depth": 3\n\}/)).toBeVisible();

  await ui.tab("Broken").click();
  await expect(ui.panel.getByRole("alert")).toContainText("does not fit the type “bar_chart”");
  await expect(ui.panel).toContainText('"data": true');
});
