// The page can do what the documented limits allow, and names a limit that is passed.
import { randomBytes } from "node:crypto";
import { drawing } from "./support/data";
import { expect, lines, SALES, section, test } from "./support/outside";
import { button } from "./support/screen";

const MB = 1 << 20;

/** Runs in the page. Noise does not compress, so the file has about 1.8 MB. */
async function pasteNoise(target: Element): Promise<void> {
  const side = 740;
  const pixels = new Uint8ClampedArray(side * side * 4).map((_, at) => (at % 4 === 3 ? 255 : Math.random() * 256));
  const canvas = new OffscreenCanvas(side, side);
  canvas.getContext("2d")?.putImageData(new ImageData(pixels, side), 0, 0);
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([await canvas.convertToBlob()], "noise.png", { type: "image/png" }));
  target.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData }));
}

test("a picture, a document and an artifact can each take a request of over 2 MB", async ({ page, ui, api, model }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "code", "Keys", { content: "None", language: "text" });
  await ui.open(`/c/${chat}?artifact=${id}`);
  await ui.composer.evaluate(pasteNoise);
  await expect(button(ui.chat, "Remove noise.png")).toBeVisible();
  model.reply("Noise.");
  await ui.ask("What is this?");
  expect(JSON.stringify(model.requests[0].body).length).toBeGreaterThan(2 * MB);

  const text = lines(1100, () => `${randomBytes(1000).toString("hex")}\n`);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await button(ui.panel, "Edit").click();
  await page.getByRole("textbox", { name: "Artifact text" }).press("ControlOrMeta+v");
  await button(ui.panel, "Save version").click();
  await expect(ui.version).toHaveValue("2");

  await ui.tab("Document").click();
  await ui.editor.press("ControlOrMeta+v");
  await expect.poll(async () => (await api.documentText(chat)).length).toBeGreaterThan(2 * MB);
});

test("each chart past a document's limit is a line that names the limit", async ({ api, visitor }) => {
  const chat = await api.createChat();
  const chart = await api.createArtifact(chat, "bar_chart", "Sales", { title: "Sales", data: SALES });
  await api.writeDocument(chat, lines(102, (number) => `![Chart ${number}](artifact:${chart})\n`));
  await visitor.goto(await api.shareDocument(chat));
  await expect(visitor.getByText("Not drawn: a document draws at most 100 charts and tables.")).toHaveCount(2);
  await expect(drawing(visitor.getByRole("main"))).toHaveCount(100);
});

test("Settings lists share links a page at a time", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("Hello");
  const oldest = await api.shareDocument(chat);
  await Promise.all(Array.from({ length: 100 }, () => api.shareDocument(chat)));
  await ui.open("/settings");
  const links = section(page, "Share links");
  await expect(links.getByRole("link")).toHaveCount(100);
  await button(links, "Show more").click();
  await expect(links.getByRole("link")).toHaveCount(101);
  await expect(links.getByRole("link").last()).toHaveAttribute("href", oldest);
  await expect(button(links, "Show more")).toBeHidden();
});
