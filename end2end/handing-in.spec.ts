// Before work leaves: the last look, the choices for Word, its template, and the page that is printed.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { expect, test } from "./support/fixtures";
import { button } from "./support/screen";
import { cite, docx } from "./support/sources";

test("Download and Share name a quote that was not found, lead to it, and do not block", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const source = await api.addSource(chat, "survey.txt", "Slate lasts a century.");
  await api.writeDocument(chat, `# Roofs\n\n## Slate\n\n${"A paragraph.\n\n".repeat(80)}${cite(source, 1, "Tin lasts", "Tin survey")}`);
  await ui.open(`/c/${chat}`);
  const concern = button(page.getByRole("group", { name: "Before it leaves" }), "A quote was not found: “Tin lasts”");
  await button(ui.document, "Download").click();
  await expect(concern).toBeVisible();
  await page.getByLabel("with a table of contents").check();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Word").click()]);
  const text = execFileSync("pandoc", ["--from=docx", "--to=plain"], { input: await readFile(await download.path()) }).toString();
  expect(text).toMatch(/Contents[^]*quote not found/);

  await button(ui.document, "Share the document").click();
  await expect(button(page, "Create link")).toBeEnabled();
  await concern.click();
  await expect(page.getByRole("dialog", { name: "Share" })).toBeHidden();
  await expect(ui.editor.getByText("Tin survey")).toBeInViewport();
});

test("a Word template is tried when it is chosen, and one that cannot serve says why", async ({ page, ui, browserConsole }) => {
  browserConsole.allowFailedRequest(/422/);
  await ui.open("/settings");
  const section = page.getByRole("region", { name: "Word template" });
  const choose = (name: string, buffer: Buffer) => section.getByLabel("File for the Word template").setInputFiles({ name, mimeType: "application/octet-stream", buffer });
  await choose("Old.doc", Buffer.from("Not a zip"));
  await expect(section.getByRole("alert")).toContainText("Save it as .docx");
  await choose("Letterhead.docx", docx("# Letterhead"));
  await expect(section.getByRole("status")).toHaveText("Letterhead.docx");
  await ui.reload();
  await button(section, "Remove the template").click();
  await expect(section.getByRole("status")).toBeEmpty();
});

for (const [locale, paper] of [["en-US", "letter"], ["de-DE", "A4"]]) {
  test.describe(locale, () => {
    test.use({ locale });

    test(`the document prints on ${paper} with page numbers, repeated headers and every column`, async ({ page, api }) => {
      const row = (cells: string[]) => `| ${cells.join(" | ")} |\n`;
      const table = (columns: number, rows: number) => {
        const each = (cell: (nth: number) => string) => row(Array.from({ length: columns }, (_, nth) => cell(nth + 1)));
        return each((nth) => `Head${nth}`) + each(() => "---") + each((nth) => `${nth},250`).repeat(rows);
      };
      await page.goto(`/print/${await api.createChatWith(`# Report\n\nNoted.[^a]\n\n${table(2, 60)}\n## Wide\n\n${table(20, 2)}\n[^a]: The note.`)}`);
      const input = await page.pdf({ preferCSSPageSize: true, displayHeaderFooter: true });
      expect(execFileSync("pdfinfo", ["-"], { input }).toString()).toContain(`(${paper})`);
      const printed = execFileSync("pdftotext", ["-layout", "-", "-"], { input }).toString();
      const pages = printed.split("\f").slice(0, -1);
      expect(pages.map((text) => text.trim().split(/\s+/).at(-1))).toEqual(pages.map((_, nth) => String(nth + 1)));
      expect(pages[1]).toContain("Head1");
      expect(printed).toMatch(/Wide\s[^\f]*Head20[^\f]*20,250[^]*1\. The note\./);
      expect(printed).not.toMatch(/Tandem|127\.0\.0\.1|↩/);
    });
  });
}
