// How replies are shown: markdown, steps, scrolling and copying.
import { drawChart, expect, fence, gate, lines, python, reasoning, test, toolCall } from "./support/fixtures";
import { button, link } from "./support/screen";

test("markdown is drawn as it streams, and gains colour and math at its end", async ({ ui, model }) => {
  const code = "def double(n):\n    return n * 2\n";
  const running = gate();
  model.reply(
    "| City | Days |\n|---|---|\n| Lis",
    "bon | 3 |\n\n- [x] Book flights\n- [ ] Pack\n\n",
    fence("python", code),
    "Lunch $14, dinner $22.\n\nThe area is $x^2$.[^area]\n\n",
    running,
    lines(40, (number) => `Paragraph ${number}.\n`),
    "[^area]: Of a square.\n",
  );

  async function expectBlocks(): Promise<void> {
    await expect(ui.reply.getByRole("columnheader")).toHaveText(["City", "Days"]);
    await expect(ui.reply.getByRole("cell")).toHaveText(["Lisbon", "3"]);
    const task = (name: string) => ui.reply.getByRole("listitem").filter({ hasText: name }).getByRole("checkbox");
    await expect(task("Book flights")).toBeChecked();
    await expect(task("Pack")).not.toBeChecked();
    await expect(ui.reply.getByText("Lunch $14, dinner $22.")).toBeVisible();
    await expect(ui.reply.getByRole("code").first()).toHaveText(code);
  }

  await ui.open("/");
  await ui.send("Plan a trip");
  await expectBlocks();
  running.release();
  await ui.turnEnded();
  await expectBlocks();

  const listing = ui.reply.getByRole("code");
  const plainColour = await listing.evaluate((element) => getComputedStyle(element).color);
  await expect(listing.getByText("def", { exact: true })).not.toHaveCSS("color", plainColour);
  await button(ui.reply, "Copy").click();
  await ui.expectCopied(code);

  await expect(ui.reply.locator("math")).toHaveCount(1);
  await expect(ui.reply.locator("math msup")).toHaveText("x2");
  const [mark, note] = [link(ui.reply, "1"), ui.reply.getByText("Of a square.")];
  await mark.scrollIntoViewIfNeeded();
  await expect(note).not.toBeInViewport();
  await mark.click();
  await expect(note).toBeInViewport();
});

test("a remote image is fetched only when it is clicked", async ({ ui, model, otherSite }) => {
  const running = gate();
  model.reply(`![A map](${otherSite.url}/map.svg)\n\n`, running, "That is the route.");
  const load = button(ui.reply, /A map Load image from 127\.0\.0\.1/);
  await ui.open("/");
  await ui.send("Show the route");
  await expect(load).toBeVisible();
  running.release();
  await ui.turnEnded();
  await expect(load).toBeVisible();
  expect(otherSite.requests).toEqual([]);

  await load.click();
  await expect(ui.reply.getByRole("img", { name: "A map" })).toHaveJSProperty("naturalWidth", 40);
  expect(otherSite.requests).toEqual(["/map.svg"]);
});

test("reasoning and each step are shown, and a step opens its artifact", async ({ ui, model }) => {
  model
    .reply(reasoning("A bar chart fits."), toolCall("chart_generator", { chart_type: "bar", title: "Empty", data: [] }))
    .reply(drawChart("Spring"), drawChart("Autumn"))
    .reply("Both are drawn.");
  await ui.open("/");
  await ui.ask("Draw two charts");
  const steps = (status: string) => ui.reply.getByRole("group", { name: `Step chart_generator: ${status}` });
  await expect(steps("failed")).toContainText("data");
  await expect(button(steps("failed"), "Open")).toHaveCount(0);
  await expect(steps("done")).toContainText(["'Spring' with 2 data points", "'Autumn' with 2 data points"]);

  await expect(ui.reply.getByText("A bar chart fits.")).toBeHidden();
  await ui.reply.getByText("Reasoning").click();
  await expect(ui.reply.getByText("A bar chart fits.")).toBeVisible();

  await button(steps("done").last(), "Open").click();
  await expect(ui.panelTitle).toHaveText("Autumn");
  await button(steps("done").first(), "Open").click();
  await expect(ui.panelTitle).toHaveText("Spring");
});

test("the transcript follows a reply, except while the user has scrolled up", async ({ page, ui, model }) => {
  const part = (name: string) => lines(40, (number) => `${name} paragraph ${number}.\n`);
  const paragraph = (name: string, number: number) => ui.reply.getByText(`${name} paragraph ${number}.`);
  const [second, third, end] = [gate(), gate(), gate()];
  model.reply(part("First"), second, part("Second"), third, part("Third"), end);
  await ui.open("/");
  await ui.send("Write a lot");
  await expect(paragraph("First", 40)).toBeInViewport();
  await expect(ui.questions).not.toBeInViewport();

  await paragraph("First", 38).hover();
  await page.mouse.wheel(0, -5000);
  await expect(ui.questions).toBeInViewport({ ratio: 1 });
  second.release();
  await expect(paragraph("Second", 40)).toBeVisible();
  await expect(paragraph("Second", 40)).not.toBeInViewport();
  await expect(ui.questions).toBeInViewport();

  await button(ui.chat, "Go to the latest message").click();
  await expect(paragraph("Second", 40)).toBeInViewport();
  third.release();
  await expect(paragraph("Third", 40)).toBeInViewport();
  end.release();
  await ui.turnEnded();
  await expect(paragraph("Third", 40)).toBeInViewport();
});

test("copying a message gives its full text, with what a card stands in for", async ({ ui, model }) => {
  const text = `Here is **the file**:\n\n${fence("python", python("rate"))}That is all.`;
  model.reply(text);
  await ui.open("/");
  await ui.ask("List the rates");
  await expect(ui.card(/20 lines/)).toBeVisible();
  await expect(ui.reply).not.toContainText("rate_7");
  await button(ui.reply, "Copy message").click();
  await ui.expectCopied(text);
});
