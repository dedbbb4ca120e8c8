// Files to cite, made by real programs.
import { execFileSync } from "node:child_process";
import type { Browser, Locator } from "@playwright/test";

export const SURVEY = [
  "<h1>Roofs of the old town</h1><p>We looked at 412 houses over three winters.</p>",
  "<h2>Findings</h2><p>Green roofs cut the runoff by 54% in the wet months, and their owners were “satisfied” with the first season.</p><p>Slate lasts a century.</p>",
];

/** With a page for each piece of HTML. */
export async function pdf(browser: Browser, pages: string[]): Promise<Buffer> {
  const page = await browser.newPage();
  await page.setContent(pages.map((html) => `<div style="break-after: page; width: 26em; margin: 4em">${html}</div>`).join(""));
  const file = await page.pdf();
  await page.close();
  return file;
}

export const docx = (markdown: string): Buffer => execFileSync("pandoc", ["--to=docx", "--output=-"], { input: markdown });

export const cite = (id: number, page: number, quote: string, label = "Survey"): string => `[${label}](source:${id}#page=${page} "${quote}")`;

export async function dropOn(target: Locator, name: string, file: Buffer): Promise<void> {
  await target.evaluate((element, [name, base64]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    for (const type of ["dragover", "drop"]) element.dispatchEvent(new DragEvent(type, { bubbles: true, cancelable: true, dataTransfer }));
  }, [name, file.toString("base64")]);
}
