// SVG and Mermaid: drawn, zoomed, themed and saved.
import { readFile } from "node:fs/promises";
import type { Locator } from "@playwright/test";
import { expect, fence, test } from "./support/preview";
import { box, button, expectWidth } from "./support/screen";

const PICTURES = {
  svg: '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">\n<circle cx="50" cy="50" r="40" fill="teal"/>\n<text x="100" y="55">Packing</text>\n</svg>\n',
  mermaid: "graph LR\n  A[Packing] --> B[Ship]\n",
};

const isLight = (text: Locator) => text.evaluate((node) => Number(getComputedStyle(node).fill.match(/\d+/)?.[0]) > 128);

for (const [kind, source] of Object.entries(PICTURES)) {
  test(`${kind} can be zoomed, panned and fitted again`, async ({ page, preview }) => {
    await preview.show(kind, source);
    const label = preview.frame.getByText("Packing");
    await expect(preview.button("Download SVG")).toBeEnabled();
    const fitted = await box(label);

    await preview.button("Zoom in").click();
    await expect.poll(async () => (await box(label)).width).toBeGreaterThan(fitted.width * 1.2);
    await preview.button("Fit").click();
    await expectWidth(label, fitted.width);

    await page.mouse.move(fitted.x, fitted.y);
    await page.mouse.down();
    await page.mouse.move(fitted.x + 30, fitted.y + 60, { steps: 3 });
    await page.mouse.up();
    await expect.poll(async () => (await box(label)).y).toBeCloseTo(fitted.y + 60, 0);
    await page.mouse.wheel(0, 100);
    await expect.poll(async () => (await box(label)).width).toBeLessThan(fitted.width - 1);
  });

  test(`${kind} downloads as SVG and as PNG`, async ({ page, preview }) => {
    await preview.show(kind, source, "Flow");
    const [svg, png] = [await preview.download("Download SVG"), await preview.download("Download PNG")];
    expect([svg.suggestedFilename(), png.suggestedFilename()]).toEqual(["Flow.svg", "Flow.png"]);

    const markup = await readFile(await svg.path(), "utf8");
    expect(markup).toContain("Packing");
    expect(markup).not.toContain("data-tandem");
    for (const [type, file] of [["svg+xml", svg], ["png", png]] as const) {
      const colours = await page.evaluate(async (src) => {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        const pen = new OffscreenCanvas(200, 100).getContext("2d")!;
        pen.drawImage(image, 0, 0, 200, 100);
        return new Set(new Uint32Array(pen.getImageData(0, 0, 200, 100).data.buffer)).size;
      }, `data:image/${type};base64,${await readFile(await file.path(), "base64")}`);
      expect(colours, type).toBeGreaterThan(10);
    }
  });
}

test("a diagram follows the theme, and an SVG keeps its white paper", async ({ page, preview }) => {
  await preview.show("mermaid", PICTURES.mermaid);
  expect(await isLight(preview.frame.getByText("Packing"))).toBe(false);
  await button(page, "Switch theme").click();
  await expect(async () => expect(await isLight(preview.frame.getByText("Packing"))).toBe(true)).toPass();

  await preview.show("svg", PICTURES.svg);
  await expect(preview.frame.locator("svg")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  expect(await isLight(preview.frame.getByText("Packing"))).toBe(false);
});

test("a mermaid fence in the document is drawn, and a broken one shows its source and its error", async ({ ui, api }) => {
  const chat = await api.createChatWith(`# Plan\n\n${fence("mermaid", PICTURES.mermaid)}${fence("mermaid", "graph TD\n  A -->\n")}The end.`);
  await ui.open(`/c/${chat}`);
  await expect(ui.document.getByRole("status").filter({ hasText: "Line 2: Parse error" })).toBeVisible();
  await expect(ui.document.getByRole("code")).toHaveText("graph TD A -->");
  await expect(ui.document.getByTitle("Diagram").contentFrame().getByText("Ship")).toBeInViewport({ ratio: 1 });
});
