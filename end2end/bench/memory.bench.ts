// What the page holds on to as the user goes from chat to chat.
import { drawChart, expect, test } from "../support/fixtures";
import { kb, metrics, report, until } from "./measure";
import { importChat, NOTES } from "./scenes";

declare global {
  interface Window {
    wasmMemory: WebAssembly.Memory;
  }
}

function exposeWasmMemory(): void {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...args) => {
    const made = await instantiate(...args);
    window.wasmMemory ??= made.instance.exports.memory as WebAssembly.Memory;
    return made;
  };
}

// Four chats, so that every reading is taken in the same one.
const TITLES = ["North", "South", "East", "West"];
const READINGS = [20, 100, 200];

test("memory over 200 chat switches", async ({ page, context, ui, api, model }) => {
  const chats: { id: string; chart: string }[] = [];
  for (const title of TITLES) {
    const id = await importChat(page, title, 20);
    model.reply(drawChart(`Sales in the ${title}`)).reply("There it is.");
    await api.turn(id, "Draw the sales");
    await api.writeDocument(id, NOTES);
    chats.push({ id, chart: `Sales in the ${title}` });
  }
  await page.addInitScript(exposeWasmMemory);
  await ui.open(`/c/${chats[0].id}`);
  const loadedAt = await page.evaluate(() => performance.timeOrigin);
  const session = await context.newCDPSession(page);
  await session.send("Performance.enable");

  // Not through locators: what Playwright keeps in the page would be counted.
  const click = (selector: string, text = "") =>
    page.evaluate(
      async ([selector, text]) => {
        const find = () => [...document.querySelectorAll<HTMLElement>(selector)].find((found) => found.textContent?.includes(text));
        while (!find()) await new Promise((resolve) => setTimeout(resolve, 10));
        find()!.click();
      },
      [selector, text],
    );
  for (let switches = 1; switches <= Math.max(...READINGS); switches++) {
    const { id, chart } = chats[switches % chats.length];
    await click("button[aria-label=Chats]");
    await click(`.chat-row a[href="/c/${id}"]`);
    await click(".switcher button", chart);
    await until(page, ".panel tandem-chart svg");
    await until(page, ".document .cm-content");
    if (!READINGS.includes(switches)) continue;

    // Finalizers run between collections, and free more.
    for (let pass = 0; pass < 3; pass++) {
      await page.waitForTimeout(300);
      await session.send("HeapProfiler.collectGarbage");
    }
    const { JSHeapUsedSize, Nodes, JSEventListeners } = await metrics(session);
    const wasm = await page.evaluate(() => window.wasmMemory.buffer.byteLength);
    report(`memory at switch ${switches}`, `JS heap ${kb(JSHeapUsedSize)}, ${Nodes} nodes, ${JSEventListeners} listeners, wasm ${kb(wasm)}`);
  }
  expect(await page.evaluate(() => performance.timeOrigin), "the page was never reloaded").toBe(loadedAt);
});
