// What a chat page downloads, and how soon a long chat shows.
import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures";
import { link } from "../support/screen";
import { kb, ms, report, traced } from "./measure";
import { importChat, lastWords, NOTES } from "./scenes";

test("a cold chat page", async ({ page, context, ui, api }) => {
  const chat = await importChat(page, "Cold", 10);
  await api.writeDocument(chat, NOTES);
  const requests = new Map<string, { url: string; bytes: number }>();
  const session = await context.newCDPSession(page);
  let lastHeard = 0;
  const update = (id: string, bytes: (before: number) => number) => {
    const request = requests.get(id);
    if (request) request.bytes = bytes(request.bytes);
    lastHeard = performance.now();
  };
  session.on("Network.requestWillBeSent", ({ requestId, request: { url } }) => {
    if (url.startsWith("http")) requests.set(requestId, { url, bytes: 0 });
    lastHeard = performance.now();
  });
  // The event stream never finishes, so bytes are also counted as they come.
  session.on("Network.responseReceived", ({ requestId, response }) => update(requestId, () => response.encodedDataLength));
  session.on("Network.dataReceived", ({ requestId, encodedDataLength }) => update(requestId, (before) => before + encodedDataLength));
  session.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => update(requestId, () => encodedDataLength));
  await session.send("Network.enable");

  await ui.open(`/c/${chat}`);
  await expect(ui.editor).toContainText("Point 1 is");
  await expect(ui.answer).toContainText(lastWords("Cold"));
  await expect.poll(() => performance.now() - lastHeard).toBeGreaterThan(1000);

  const all = [...requests.values()];
  for (const { url, bytes } of all) report(`cold page, ${new URL(url).pathname}`, kb(bytes));
  report("cold page, transferred", kb(all.reduce((sum, { bytes }) => sum + bytes, 0)));
  report("cold page, requests", String(all.length));
});

/** Milliseconds since the navigation or the last click, at the first frame in which each was so. */
interface Moments {
  visible: number;
  hydrated: number;
}

declare global {
  interface Window {
    opened: Promise<Moments>;
  }
}

function watchOpening(words: string): void {
  let start = 0;
  addEventListener("click", (event) => (start = event.timeStamp), true);
  const when = async (isSo: () => boolean) => {
    do await new Promise(requestAnimationFrame);
    while (!isSo());
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now();
  };
  const isInSight = () => {
    const last = document.querySelector(".messages > .from-model:last-of-type");
    if (!last?.textContent?.includes(words)) return false;
    const { top, height } = last.getBoundingClientRect();
    return height > 0 && top < last.closest(".transcript")!.getBoundingClientRect().bottom;
  };
  const moments = Promise.all([when(isInSight), when(() => document.querySelector("body[data-ready]") !== null)]);
  window.opened = moments.then(([visible, hydrated]) => ({ visible: visible - start, hydrated: hydrated - start }));
}

function opening(page: Page, label: string, open: () => Promise<unknown>): Promise<Moments> {
  return traced(page, label, async () => {
    await open();
    return page.evaluate(() => window.opened);
  });
}

test("opening a chat of 300 messages", async ({ page, ui, api }) => {
  const [chat, other] = [await importChat(page, "Long", 300), await api.createChatWith(NOTES, "Other")];
  await api.writeDocument(chat, NOTES);
  await page.addInitScript(watchOpening, lastWords("Long"));

  const session = await page.context().newCDPSession(page);
  async function open(label: string, isCached: boolean) {
    await page.goto("about:blank");
    if (!isCached) await session.send("Network.clearBrowserCache");
    const moments = await opening(page, label, () => page.goto(`/c/${chat}`));
    const received = await page.evaluate(() => (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming).responseEnd);
    await expect(ui.editor).toBeVisible();
    return { "server's page received": received, "last message visible": moments.visible, hydrated: moments.hydrated };
  }
  // The very first also waits for a new browser and a new server to warm up, so it stands apart.
  for (const [label, isCached, runs] of [["first of all", false, 1], ["cold", false, 9], ["cached", true, 9]] as const) {
    const samples = [];
    for (let run = 0; run < runs; run++) samples.push(await open(`open 300 messages, ${label}`, isCached));
    for (const moment of Object.keys(samples[0]) as (keyof (typeof samples)[0])[]) {
      const times = samples.map((sample) => sample[moment]).sort((one, other) => one - other);
      report(`open 300 messages, ${label}, ${moment}`, `${ms(times[runs >> 1])} (${ms(times[0])} to ${ms(times[runs - 1])})`);
    }
  }

  await ui.open(`/c/${other}`);
  await ui.openDrawer();
  const label = "open 300 messages, from the drawer";
  const { visible } = await opening(page, label, () => link(ui.drawer, "Long").click());
  report(`${label}, last message visible`, ms(visible));
  await expect(ui.answer).toContainText(lastWords("Long"));
  report("open 300 messages, messages drawn at first", String(await page.locator(".message").count()));
});
