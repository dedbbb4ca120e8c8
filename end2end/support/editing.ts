// What the editor's tests share: the clipboard, and axe on the document.
import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Api } from "./api";
import type { Screen } from "./screen";

/** Pastes text by its types, and files given in base64. */
export async function paste(editor: Locator, texts: Record<string, string>, files: Record<string, string> = {}): Promise<void> {
  await editor.evaluate((element, { texts, files }) => {
    const clipboardData = new DataTransfer();
    for (const [type, text] of Object.entries(texts)) clipboardData.setData(type, text);
    for (const [name, bytes] of Object.entries(files)) clipboardData.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], name));
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, { texts, files });
}

export async function expectAccessible(page: Page): Promise<void> {
  const options = { iframes: false, rules: { "target-size": { enabled: true } } };
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options(options).include(".cm-editor").analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`))).toEqual([]);
}

export async function expectPastedAs(ui: Screen, api: Api, html: string, markdown: string): Promise<void> {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await ui.editor.click();
  await paste(ui.editor, { "text/html": html });
  await api.expectDocument(chat, markdown);
}
