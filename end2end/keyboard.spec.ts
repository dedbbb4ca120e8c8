// The app without a pointer, zoomed in, without motion, and in scripts that run from right to left.
import type { Locator, Page } from "@playwright/test";
import { drawing } from "./support/data";
import { expect, gate, test, toolCall } from "./support/fixtures";
import { createScene, openArtifact, showPane } from "./support/scene";
import { box, button, expectWidth } from "./support/screen";

/** Runs in the page. Null once focus has left it or come round. */
function focusStop(): { name: string; faults: string[] } | null {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || focused === document.body || "toured" in focused.dataset) return null;
  focused.dataset.toured = "";
  const hasRing = (element: Element | null) => element && getComputedStyle(element).outlineStyle !== "none";
  const isMarked = hasRing(focused) || hasRing(focused.closest(".gallery-item")) || focused.isContentEditable;
  const { left, right, top, bottom } = focused.getClientRects()[0];
  const within = (from: number, to: number, share: number, room: number) => Math.max(from, 0) * (1 - share) + Math.min(to, room) * share;
  const isAt = (share: number) => focused.contains(document.elementFromPoint(within(left, right, 0.5, innerWidth), within(top, bottom, share, innerHeight)));
  const isInSight = [0.02, 0.25, 0.5, 0.75, 0.98].some(isAt) && focused.checkVisibility({ opacityProperty: true });
  const name = focused.ariaLabel ?? focused.innerText.trim();
  return { name, faults: [...(isMarked ? [] : [`${name} has no ring`]), ...(isInSight ? [] : [`${name} is out of sight`])] };
}

/** Tabs once round the page, expects each stop to show its focus, and gives their names. */
async function tour(page: Page): Promise<string[]> {
  const stops = [];
  // The tour may start anywhere, and so pass the page's end once.
  for (let ends = 0; ends < 2; ) {
    await page.keyboard.press("Tab");
    const stop = await page.evaluate(focusStop);
    if (stop) stops.push(stop);
    else ends++;
  }
  await page.locator("[data-toured]").evaluateAll((all) => all.forEach((element) => delete element.dataset.toured));
  expect.soft(stops.flatMap(({ faults }) => faults)).toEqual([]);
  return stops.map(({ name }) => name);
}

// Nothing is then caught in the middle of a fade.
test.use({ contextOptions: { reducedMotion: "reduce" } });

test("Tab reaches every pane with its focus in sight, and never goes behind a panel", async ({ page, ui, api, model }) => {
  const { chat } = await createScene(api, model);
  await ui.open(`/c/${chat}`);
  await ui.tab("Document").press("Enter");
  await expect(drawing(ui.document)).toBeVisible();
  const expected = ["Chats", "Edit message", "Message", "Resize the chat", "Insert", "More", "Document text", "Values, by the arrow keys", "Keep this change", "Objective", "Remove Send it"];
  expect(await tour(page)).toEqual(expect.arrayContaining(expected));

  await openArtifact(page, ui, "Totals");
  await button(ui.panel, "Full screen").press("Enter");
  expect(await tour(page)).toContain("Filter rows");

  await page.setViewportSize({ width: 390, height: 800 });
  await ui.open("/artifacts");
  await button(page, "Totals").press("Enter");
  await expect(ui.panel.getByRole("table")).toBeVisible();
  expect(await tour(page)).toContain("Filter rows");
  await page.keyboard.press("Escape");
  await expect(button(page, "Totals")).toBeFocused();
});

test("keys work the splitters and review marks, and what closes hands the focus back", async ({ page, ui, api, model }) => {
  const { chat } = await createScene(api, model);
  await ui.open(`/c/${chat}`);
  await ui.tab("Document").press("Enter");
  for (const [pane, nth, key] of [[ui.chat, 0, "ArrowRight"], [ui.side, 1, "ArrowLeft"]] as const) {
    const [splitter, wider] = [page.getByRole("separator", { name: /^Resize/ }).nth(nth), Math.round((await box(pane)).width) + 24];
    await splitter.press(key);
    await expectWidth(pane, wider);
    await expect(splitter).toHaveAttribute("aria-valuenow", String(wider));
  }
  await button(ui.editor, "Undo this change").press("Enter");
  await expect.poll(() => api.documentText(chat)).toContain("The north leads.");
  await expect(ui.editor).toBeFocused();

  const openers: [opener: Locator, opened: Locator][] = [
    [button(page, "Chats"), ui.drawer],
    [button(ui.document, "Download"), page.getByRole("group", { name: "Download as" })],
    [button(ui.document, "More"), page.getByRole("group", { name: "More" })],
    [button(ui.document, "Share the document"), page.getByRole("dialog", { name: "Share" })],
    [ui.card(/rates\.py/), ui.panel],
    [button(ui.brief, "Send it"), page.getByRole("textbox", { name: "Item text" })],
    [button(ui.chat, "Edit message"), page.getByRole("textbox", { name: "Edited message" })],
  ];
  for (const [opener, opened] of openers) {
    await opener.press("Enter");
    await expect(opened).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(opened).toBeHidden();
    await expect.soft(opener).toBeFocused({ timeout: 2000 });
  }
});

/** Runs in the page. Names the controls that are cut off at the side, other than in a strip or table that scrolls. */
function cutOff(): string[] {
  const isCut = (element: HTMLElement) => {
    const { left, right } = element.getBoundingClientRect();
    return element.checkVisibility() && (left < -1 || right > innerWidth + 1) && !element.closest(".switcher, .cm-grid, table, [inert]");
  };
  return [...document.querySelectorAll<HTMLElement>("html, a, button, input, select, textarea, p, h1, h2")].filter(isCut).map((element) => element.outerHTML.slice(0, 120));
}

test("at 200% and 400% zoom nothing is cut off, and the work keeps some room", async ({ page, ui, api, model }) => {
  // A window of 1280 by 1024, at each zoom.
  async function expectToFit(work: Locator): Promise<void> {
    await expect(work).toBeVisible();
    for (const zoom of [2, 4]) {
      await page.setViewportSize({ width: 1280 / zoom, height: 1024 / zoom });
      expect.soft(await page.evaluate(cutOff), `${work} at ${zoom}×`).toEqual([]);
      expect.soft((await work.boundingBox())?.height, `${work} at ${zoom}×`).toBeGreaterThan(100);
    }
    await page.setViewportSize({ width: 640, height: 512 });
  }
  const { chat } = await createScene(api, model);
  await ui.open(`/c/${chat}`);
  await expectToFit(ui.chat.locator(".transcript"));
  await showPane(page, "Canvas");
  await ui.tab("Document").click();
  await expectToFit(ui.document.locator(".editor"));
  await openArtifact(page, ui, "Totals");
  await expectToFit(ui.panel.getByRole("group", { name: "Rows" }));
  await showPane(page, "Details");
  await ui.showInSide("Brief");
  await expectToFit(ui.brief);
  for (const path of ["/artifacts", "/settings", `/history/${chat}`]) {
    await ui.open(path);
    await expectToFit(page.getByRole("main"));
  }
});

test("with reduced motion, a running reply and the drawer keep still", async ({ page, ui, model }) => {
  const animations = () => page.evaluate(() => document.getAnimations().length);
  model.reply("One moment.", gate());
  await ui.open("/");
  await ui.send("Go");
  await expect(ui.reply).toContainText("One moment.");
  await ui.openDrawer();
  expect(await animations()).toBe(0);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  expect(await animations()).toBeGreaterThan(0);
});

const [ARABIC, HEBREW] = ["مرحبا بالعالم!", "שלום עולם!"];

/** Runs in the page. Text that runs from right to left has its closing mark on the left. */
function runsRightToLeft(element: Element): boolean {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT, (node) => (node.textContent?.endsWith("!") ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP));
  const text = texts.nextNode() as Text;
  const leftOf = (offset: number) => {
    const range = new Range();
    range.setStart(text, offset);
    range.setEnd(text, offset + 1);
    return range.getBoundingClientRect().left;
  };
  return leftOf(text.length - 1) < leftOf(text.length - 2);
}

test("Arabic and Hebrew run from right to left, also beside English", async ({ page, ui, api, model }) => {
  async function expectRightToLeft(...places: Locator[]): Promise<void> {
    for (const place of places) expect.soft(await place.evaluate(runsRightToLeft), String(place)).toBe(true);
  }
  const mixed = `Hello!\n\n${ARABIC}\n\n- [x] ${HEBREW}\n\n| Word |\n|---|\n| ${HEBREW} |`;
  const chat = await api.createChatWith(mixed, HEBREW);
  await api.createArtifact(chat, "table", ARABIC, { columns: [ARABIC], rows: [[HEBREW]] });
  model.reply(toolCall("update_brief", { add_todos: [HEBREW] })).reply(mixed);
  await api.turn(chat, `Translate:\n${ARABIC}`);
  await ui.open(`/c/${chat}`);
  await ui.tab("Document").click();
  await expectRightToLeft(ui.title, ui.questions, button(ui.brief, HEBREW), ui.editor.getByText(ARABIC), ui.editor.locator(".cm-line").nth(4));
  expect(await ui.editor.getByText("Hello!").evaluate(runsRightToLeft)).toBe(false);
  await expect(ui.editor.locator(".cm-grid-row").last()).toHaveCSS("direction", "ltr");

  // The left arrow goes on through the line.
  await ui.goToEndOfLine(3);
  for (const key of ["Home", "ArrowLeft", "1"]) await page.keyboard.press(key);
  await api.expectDocument(chat, mixed.replace(ARABIC, `${ARABIC[0]}1${ARABIC.slice(1)}`));

  await expectRightToLeft(ui.reply.getByText(ARABIC), ui.reply.getByRole("listitem"), ui.reply.getByRole("cell"));
  await ui.tab(ARABIC).click();
  await expectRightToLeft(ui.panelTitle, ui.panel.getByRole("columnheader"), ui.panel.getByRole("cell"));
});
