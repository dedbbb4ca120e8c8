// The `test` for previews: it shows an artifact, and knows the parts around its frame.
import type { Download, FrameLocator, Locator, Page } from "@playwright/test";
import type { Api } from "./api";
import { expect, test as base } from "./fixtures";
import { button, type Screen } from "./screen";

export * from "./fixtures";

/** Chromium's own reports of a request that the frame's policy refused. */
export const REFUSED = /^error: .*Content Security Policy/s;

export class Preview {
  readonly #page: Page;
  readonly #ui: Screen;
  readonly #api: Api;
  readonly frame: FrameLocator;
  readonly notices: Locator;
  readonly log: Locator;
  /** Each entry's text ends with its line. */
  readonly entries: Locator;
  readonly dialog: Locator;

  constructor(page: Page, ui: Screen, api: Api) {
    this.#page = page;
    this.#ui = ui;
    this.#api = api;
    this.frame = ui.preview;
    this.notices = ui.panel.getByRole("status", { name: "Preview notices" }).getByRole("listitem");
    this.log = ui.panel.getByRole("log", { name: "Console output" });
    this.entries = this.log.locator("> *");
    this.dialog = ui.panel.getByRole("dialog");
  }

  /** Opens a new chat on a new artifact, and gives the artifact's id. */
  async show(kind: string, content: string, title = "Sample"): Promise<number> {
    const chat = await this.#api.createChat();
    const id = await this.#api.createArtifact(chat, kind, title, { content });
    await this.#ui.open(`/c/${chat}?artifact=${id}`);
    return id;
  }

  button(name: string | RegExp): Locator {
    return button(this.#ui.panel, name);
  }

  /** Answers the page's question: with text for a prompt, or else by a button. */
  async answer(question: string, choice: "OK" | "Cancel", text?: string): Promise<void> {
    await expect(this.dialog.getByRole("paragraph")).toHaveText(question);
    if (text !== undefined) await this.dialog.getByRole("textbox").fill(text);
    await button(this.dialog, choice).click();
  }

  async openConsole(): Promise<void> {
    await this.#ui.panel.getByRole("button", { name: /^Console/, expanded: false }).click();
  }

  async download(name: string): Promise<Download> {
    const [download] = await Promise.all([this.#page.waitForEvent("download"), this.button(name).click()]);
    return download;
  }

  /** What the server keeps of an artifact's `localStorage`. */
  async stored(id: number): Promise<Record<string, string>> {
    return (await (await this.#page.request.get(`/api/app/artifacts/${id}/storage`)).json()).items;
  }
}

export const test = base.extend<{ preview: Preview }>({
  preview: ({ page, ui, api }, use) => use(new Preview(page, ui, api)),
});

/** Whether anything has been drawn on a canvas. */
export function isPainted(canvas: Locator): Promise<boolean> {
  return canvas.evaluate((drawn: HTMLCanvasElement) => drawn.getContext("2d")!.getImageData(0, 0, drawn.width, drawn.height).data.some(Boolean));
}

export const DASHBOARD = `<!doctype html>
<script src="https://cdn.tailwindcss.com"></script>
<script src="https://cdn.jsdelivr.net/npm/chart.js"></script>
<script>tailwind.config = { theme: { extend: { colors: { brand: "#0a7d55" } } } };</script>
<h1 class="p-6 text-brand">Sales</h1>
<canvas role="img" aria-label="Sales by region"></canvas>
<script>
new Chart(document.querySelector("canvas"), { type: "bar", data: { labels: ["North", "South"], datasets: [{ label: "Sales", data: [30, 45] }] } });
</script>
`;

export const COUNTER = `import { useState } from "react";
import { Plus } from "lucide-react";

export default function Counter() {
  const [count, setCount] = useState(0);
  return (
    <button className="p-4" onClick={() => setCount(count + 1)}>
      <Plus /> Count {count}
    </button>
  );
}
`;
