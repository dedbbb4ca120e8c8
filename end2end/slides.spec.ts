// Slides: made from the document in one click, edited, presented, printed, and kept up to date.
import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { expect, test, toolCall } from "./support/fixtures";
import { box, button, link } from "./support/screen";
import { cite } from "./support/sources";

const DECK = "# Harbour\nFor the board\n\n---\n\n# Landings\n\n- Landings rose by 10%\n- Prices held\n\nNotes: Start with the good news.\n\n---\n\n# Fuel\n\n- Fuel cost more";
const slide = (page: Page, number: number) => page.getByRole("group", { name: `Slide ${number}`, exact: true });

test("slides are made in one click, say when they are behind, and keep a hand edit through Update", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith("Landings rose by 10%. Prices held. Fuel cost more.");
  await ui.open(`/c/${chat}`);
  model.reply(toolCall("create_artifact", { artifact_type: "presentation", title: "Deck", content: DECK })).reply("Made.");
  await ui.more("Make slides from this document");
  await expect(slide(page, 2).getByRole("listitem")).toHaveText(["Landings rose by 10%", "Prices held"]);
  await expect(slide(page, 2).getByRole("note")).toHaveText("Start with the good news.");
  await ui.turnEnded();

  await button(ui.panel, "Edit").click();
  await page.getByRole("textbox", { name: "Artifact text" }).press("ControlOrMeta+End");
  await page.keyboard.type(", above all diesel");
  await button(ui.panel, "Save version").click();
  await expect(slide(page, 3)).toContainText("Fuel cost more, above all diesel");

  const behind = ui.panel.getByRole("group", { name: "Behind the document" });
  await expect(behind).toBeHidden();
  await api.writeDocument(chat, "Landings rose by 25%. Prices held. Fuel cost more.");
  await button(behind, "What changed").click();
  await expect(behind.locator("ins")).toContainText("25");
  model.reply(toolCall("create_artifact", { artifact_type: "slides", title: "Deck", content: DECK.replace("10%", "25%") })).reply("Updated.");
  await button(behind, "Update").click();
  await expect(slide(page, 2)).toContainText("Landings rose by 25%");
  await expect(slide(page, 3)).toContainText("above all diesel");
  await expect(behind).toBeHidden();
});

test("words on a slide can be selected and asked about", async ({ page, ui, api, model }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}?artifact=${await api.createArtifact(chat, "slides", "Deck", { content: DECK })}`);
  await slide(page, 2).getByText("Prices held").selectText();
  model.reply(toolCall("replace_selection", { content: "Prices were flat" })).reply("Done.");
  await button(ui.askBar, "Clearer").click();
  await expect(slide(page, 2).getByRole("listitem")).toHaveText(["Landings rose by 10%", "Prices were flat"]);
});

test.describe("with a touch screen", () => {
  test.use({ hasTouch: true });

  test("slides are presented by keys, taps and swipes, also from a link, which has no notes", async ({ page, ui, api, context }) => {
    const chat = await api.createChat();
    const deck = await api.createArtifact(chat, "slides", "Deck", { content: DECK });
    await ui.open(`/c/${chat}?artifact=${deck}`);
    await button(ui.panel, "Present").click();
    const show = page.getByRole("dialog", { name: "Presentation" });
    const expectSlide = (title: string) => expect(show.getByRole("heading")).toHaveText(title);
    for (const [key, title] of [["ArrowRight", "Landings"], ["End", "Fuel"], ["Space", "Fuel"], ["PageUp", "Landings"]]) {
      await page.keyboard.press(key);
      await expectSlide(title);
    }
    await expect(show.getByRole("note")).toBeHidden();
    await page.keyboard.press("n");
    await expect(show.getByRole("note")).toBeVisible();
    await page.touchscreen.tap(20, 200);
    await expectSlide("Harbour");
    const touch = await context.newCDPSession(page);
    for (const [type, ...xs] of [["touchStart", 300], ["touchMove", 200], ["touchMove", 60], ["touchEnd"]] as const) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x) => ({ x, y: 200 })) });
    }
    await expectSlide("Landings");
    await page.keyboard.press("Escape");
    await expect(show).toBeHidden();
    await expect(ui.panel).toBeVisible();

    await page.goto((await (await context.request.post(`/api/app/artifacts/${deck}/shares`, { data: {} })).json()).url);
    await button(page, "Present").click();
    await expectSlide("Harbour");
    expect(await page.content()).not.toContain("good news");
  });
});

test("a slide with too much says so, and slides print one to a page with nothing cut", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const points = Array.from({ length: 18 }, (_, nth) => `- Point ${nth + 1} of many`).join("\n");
  const deck = await api.createArtifact(chat, "slides", "Deck", { content: `${DECK}\n---\n# All of it\n${points}` });
  await ui.open(`/c/${chat}?artifact=${deck}`);
  await expect(ui.panel.getByText("This is too much for one slide")).toHaveCount(1);
  await button(ui.panel, "Download").click();
  await expect(link(ui.panel, "PowerPoint")).toBeVisible();
  await button(ui.panel, "Slide 4 has too much on it").click();
  await expect(slide(page, 4)).toBeInViewport();

  await page.goto(`/print/artifact/${deck}`);
  const printed = execFileSync("pdftotext", ["-", "-"], { input: await page.pdf({ preferCSSPageSize: true }) }).toString();
  const pages = printed.split("\f").slice(0, -1);
  expect(pages.map((text) => text.trim().split("\n")[0])).toEqual(["Harbour", "Landings", "Fuel", "All of it"]);
  expect(pages[3]).toContain("Point 18 of many");
  expect(printed).not.toMatch(/Present|too much|good news/);
});

test("slides that were closed while their table changed open with its new figure", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Sold", { columns: ["Shop", "Sold"], rows: [["Quay", 37]] });
  const deck = await api.createArtifact(chat, "slides", "Deck", { content: `# Sales\n\n- We sold [37](artifact:${table}?row=Quay&column=Sold)` });
  await ui.open(`/c/${chat}?artifact=${deck}`);
  await expect(ui.panel).toContainText("We sold 37");
  await ui.tab("Document").click();
  await ui.showInSide("Artifacts");
  await expect(await page.request.post(`/api/app/artifacts/${table}/versions`, { data: { payload: { columns: ["Shop", "Sold"], rows: [["Quay", 58]] } } })).toBeOK();
  await expect(button(ui.side, /^Sold/)).toContainText("Version 2");
  await button(ui.side, /^Deck/).click();
  await expect(ui.panel).toContainText("We sold 58");
});

test("a changed number on a slide is marked as checked there, though not in an earlier version", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const sold = (quay: number) => ({ columns: ["Shop", "Sold"], rows: [["Quay", quay], ["Mill", 37]] });
  const table = await api.createArtifact(chat, "table", "Sold", sold(37));
  const text = (quay: number) => `# Sales\n\n| Shop | Sold |\n|-|-|\n| Quay | [${quay}](artifact:${table}?row=Quay&column=Sold) |\n| Mill | [37](artifact:${table}?row=Mill&column=Sold) |`;
  const deck = await api.createArtifact(chat, "slides", "Deck", { content: text(37) });
  await api.addVersion(table, sold(58));
  await ui.open(`/c/${chat}?artifact=${deck}`);
  const [numbers, card] = [ui.panel.locator(".live-number"), page.getByRole("dialog", { name: "Live number" })];
  await expect(numbers).toHaveText(["58changed", "37"]);
  await numbers.first().click();
  await button(card, "Mark as checked").click();
  await expect(numbers).toHaveText(["58", "37"]);
  expect(await (await page.request.get(`/api/app/artifacts/${deck}`)).json()).toMatchObject({ version: 2, payload: { content: text(58) } });

  await ui.open(`/c/${chat}?artifact=${deck}&version=1`);
  await numbers.first().click();
  await expect(card).toContainText("It was 37");
  await expect(card.getByRole("button")).toHaveCount(0);
});

test("the controls of a presentation fade, and come back when the mouse moves", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}?artifact=${await api.createArtifact(chat, "slides", "Deck", { content: DECK })}`);
  await button(ui.panel, "Present").click();
  await expect(page.locator(".show-controls")).toHaveCSS("opacity", "0");
  await page.mouse.move(200, 200, { steps: 3 });
  await expect(page.locator(".show-controls")).toHaveCSS("opacity", "1");
});

test("a live number opens its card in a presentation, and neither that nor closing it turns the slide", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Sold", { columns: ["Sold"], rows: [[37]] });
  const content = `# Sales\n\n- We sold [37](artifact:${table}?column=Sold) roofs\n\n---\n\n# End`;
  await ui.open(`/c/${chat}?artifact=${await api.createArtifact(chat, "slides", "Deck", { content })}`);
  await button(ui.panel, "Present").click();
  const [show, card] = ["Presentation", "Live number"].map((name) => page.getByRole("dialog", { name }));
  for (const close of [() => page.keyboard.press("Escape"), () => page.mouse.click(1300, 500)]) {
    await button(show, "37").click();
    await expect(card).toContainText("Sold: 37");
    await close();
    await expect(card).toBeHidden();
    await expect(show).toContainText("1 / 2");
  }
  await button(show, "37").click();
  await page.keyboard.press("ArrowRight");
  await expect(show).toContainText("2 / 2");
  await expect(card).toBeHidden();
});

test("a check changes only the copy that was clicked, and keeps the reader's place", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const sold = (count: number) => ({ columns: ["Sold"], rows: [[count]] });
  const table = await api.createArtifact(chat, "table", "Sold", sold(37));
  const content = [1, 2, 3, 4, 5].map((nth) => `# Week ${nth}\n\n- We sold [37](artifact:${table}?column=Sold)`).join("\n\n---\n\n");
  const deck = await api.createArtifact(chat, "slides", "Deck", { content });
  await api.addVersion(table, sold(58));
  await ui.open(`/c/${chat}?artifact=${deck}`);
  const [numbers, card] = [ui.panel.locator(".live-number"), page.getByRole("dialog", { name: "Live number" })];
  await expect(button(ui.panel, "Present")).toBeVisible();
  await numbers.nth(3).click();
  const before = await box(numbers.nth(3));
  await button(card, "Mark as checked").click();
  await expect(numbers).toHaveText(["58changed", "58changed", "58changed", "58", "58changed"]);
  await expect(button(ui.panel, "Present")).toBeAttached();
  expect((await box(numbers.nth(3))).y).toBeCloseTo(before.y, -1);
  await expect(numbers.nth(3)).toBeFocused();

  await numbers.last().click();
  await api.addVersion(deck, { content: content.replace("Week 5", "Last week") });
  await expect(ui.panel).toContainText("Last week");
  await button(card, "Mark as checked").click();
  await expect(card.getByRole("alert")).toContainText("The text has changed meanwhile");
});

test("on a slide, a citation opens its source, and other words open nothing", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const cited = cite(await api.addSource(chat, "notes.txt", "Slate lasts a century."), 1, "Slate lasts");
  await ui.open(`/c/${chat}?artifact=${await api.createArtifact(chat, "slides", "Deck", { content: `# Roofs\n\n- So ${cited}` })}`);
  await slide(page, 1).getByRole("heading").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await slide(page, 1).locator("[data-citation]").first().click();
  await expect(page.locator(".source-reader")).toContainText("a century");
});

test("a number in a note that is written as a comment is live, and is checked apart from its copy on the slide", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Sold", { columns: ["Sold"], rows: [[37]] });
  const number = `[37](artifact:${table}?column=Sold)`;
  const deck = await api.createArtifact(chat, "slides", "Deck", { content: `# Sales\n\n<!-- Say ${number} -->\n\n- We sold ${number}[^1]\n\n[^1]: Or ${number}` });
  await api.addVersion(table, { columns: ["Sold"], rows: [[58]] });
  await ui.open(`/c/${chat}?artifact=${deck}`);
  const numbers = ui.panel.locator(".live-number");
  for (const [nth, shown] of [["58", "58changed"], ["58", "58"]].entries()) {
    await numbers.nth(nth).click();
    await button(page, "Mark as checked").click();
    await expect(numbers).toHaveText(shown);
  }
});
