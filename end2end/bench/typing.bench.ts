// How soon a key is drawn in a long document.
import { expect, SALES, test } from "../support/fixtures";
import { report, traced } from "./measure";

const SIZE = 500_000;
const WORDS = "The quick brown fox jumps over the lazy dog, and then it has a rest. ".repeat(3);

function section(n: number, charts: number[]): string {
  const sentence = `Part ${n} has **bold words**, some \`code\`, a [link](https://example.com/${n}) and more words that run on for a while. `;
  const rows = Array.from({ length: 6 }, (_, row) => `| Region ${row} | ${n * row} | *fine* |`).join("\n");
  const chart = n % 4 !== 1 ? [] : [`![Chart ${n}](artifact:${charts[Math.floor(n / 4) % charts.length]})`];
  const prose = Array.from({ length: 3 }, () => sentence.repeat(4).trim());
  return [`## Part ${n}`, ...prose, `- One, with $x_{${n}}$\n- [ ] Two`, `| Name | Total | Note |\n|---|--:|---|\n${rows}`, ...chart, `Type here ${n}.`].join("\n\n");
}

/** Notes, for each key, the time from its press until the next frame has been drawn, less the idle wait for that frame. */
function timeKeys(): number[] {
  const times: number[] = [];
  const nextTask = () =>
    new Promise((resolve) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(0);
    });
  let pressed = 0;
  addEventListener("keydown", () => (pressed = performance.now()), true);
  const typed = async () => {
    let handled = Infinity;
    void nextTask().then(() => (handled = performance.now()));
    await new Promise(requestAnimationFrame);
    const frame = performance.now();
    await nextTask();
    times.push(performance.now() - pressed - Math.max(0, frame - handled));
  };
  addEventListener("beforeinput", () => void typed(), true);
  return times;
}

test("typing in a document of 500 KB, with tables and charts", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const charts: number[] = [];
  for (let n = 0; n < 10; n++) charts.push(await api.createArtifact(chat, "bar_chart", `Sales ${n}`, { title: `Sales ${n}`, data: SALES }));
  const sections: string[] = [];
  for (let size = 0; size < SIZE || sections.length % 4 !== 1; size += sections.at(-1)!.length) sections.push(section(sections.length + 1, charts));
  await api.writeDocument(chat, `Type here.\n\n${sections.join("\n\n")}`);
  await ui.open(`/c/${chat}`);
  const times = await page.evaluateHandle(timeKeys);

  for (const [place, key] of [["end", "ControlOrMeta+End"], ["start", "ControlOrMeta+Home"]]) {
    const label = `a key at the ${place} of 500 KB`;
    await ui.editor.press(key);
    await expect(ui.editor.locator("tandem-chart").first()).toBeAttached();
    await expect(page.locator(".cm-pending")).toHaveCount(0);
    await traced(page, label, () => page.keyboard.type(WORDS, { delay: 50 }));
    const sorted = (await times.evaluate((all) => all.splice(0))).sort((a, b) => a - b);
    const at = (share: number) => `${sorted[Math.floor(share * (sorted.length - 1))].toFixed(1)} ms`;
    report(label, `p50 ${at(0.5)}, p95 ${at(0.95)}, worst ${at(1)} (${sorted.length} keys)`);
  }
});
