// A report that is written in every browser with the block menu alone, and never a markdown mark.
import { expect } from "@playwright/test";
import type { Api } from "./api";
import { PIXEL } from "./samples";

export interface Writer {
  /** Presses a key for each character. A line feed is Enter, and a tab is Tab. */
  type(text: string): Promise<void>;
  evaluate(action: (picture: string) => void, picture: string): Promise<unknown>;
  click(selector: string): Promise<void>;
  see(selector: string, text?: string): Promise<void>;
}

const REPORT = `# Harvest report

The north leads[^1] this year.

| Region | Crop | Tons |
| --- | --- | --- |
| North | Barley | 380 |
| South | Oats | 100 |

![The north field](file:ID)

Sowing starts in March.

[^1]: By weight.`;

/** Runs in the page. Firefox empties the clipboard of an event that a script makes, so it is put on afterwards. */
function pastePicture(picture: string): void {
  const value = new DataTransfer();
  value.items.add(new File([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))], "field.png", { type: "image/png" }));
  const event = Object.defineProperty(new ClipboardEvent("paste", { bubbles: true, cancelable: true }), "clipboardData", { value });
  document.activeElement?.dispatchEvent(event);
}

/** The chat is open, and its document is empty. */
export async function writeReport(api: Api, chat: string, writer: Writer): Promise<void> {
  await writer.click(".cm-content");
  await writer.type("/head\nHarvest report\nThe north leads /foot\nBy weight.\n this year.\n");
  await writer.type("/table\nRegion\tCrop\tTons\tNorth\tBarley\t380\tSouth\tOats\t100\n\n");
  await writer.evaluate(pastePicture, PIXEL);
  await writer.see(".cm-content img[src]");
  await writer.type("Sowing starts in March.");
  await writer.click(".cm-no-caption");
  await writer.type("The north field");
  await expect.poll(async () => (await api.documentText(chat)).replace(/file:\d+/, "file:ID")).toBe(REPORT);
  await writer.see(".cm-h1", "Harvest report");
  await writer.see(".cm-grid-cell", "Barley");
}
