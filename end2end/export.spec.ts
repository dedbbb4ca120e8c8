// The document as a file, and on paper.
import { pathToFileURL } from "node:url";
import { inflateRawSync } from "node:zlib";
import { drawing, expectRows } from "./support/data";
import { bytesOf, chooseExport, createReport, expect, exported, fence, lines, requestsOf, test, TOTALS } from "./support/outside";
import { box, button } from "./support/screen";

/** The text of all of a zip's files, found through its central directory. */
function unzipped(zip: Buffer): string {
  let [text, at] = ["", zip.readUInt32LE(zip.lastIndexOf("PK\x05\x06") + 16)];
  while (zip.toString("latin1", at, at + 4) === "PK\x01\x02") {
    const header = zip.readUInt32LE(at + 42);
    const data = zip.subarray(header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28));
    text += zip.readUInt16LE(at + 10) ? inflateRawSync(data) : data.subarray(0, zip.readUInt32LE(at + 20));
    at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return text;
}

test("each download has what was typed a moment before", async ({ page, ui, api, model }) => {
  const { chat } = await createReport(api);
  model.reply("It reads well.");
  await api.turn(chat, "How is it?");
  await ui.open(`/c/${chat}`);
  const formats = [["Word", "docx", unzipped], ["Markdown", "md", String], ["Web page", "html", String], ["Archive of everything in it", "tandem", unzipped]] as const;
  for (const [entry, ending, read] of formats) {
    await ui.editor.press("ControlOrMeta+End");
    // In one piece, since an archive keeps each save apart.
    await page.keyboard.insertText(` Just${ending}`);
    const download = await exported(page, entry);
    expect(download.suggestedFilename()).toMatch(new RegExp(`^${ending === "tandem" ? "Private plans" : "Quarterly report"}-.*\\.${ending}$`));
    expect(read(await bytesOf(download))).toContain(`Just${ending}`);
  }
  expect(String(await bytesOf(await exported(page, "Transcript")))).toMatch(/How is it\?.*It reads well\./s);
});

test("a chat that was only just begun can be exported", async ({ page, ui }) => {
  await ui.open("/");
  await ui.editor.pressSequentially("First words");
  expect(String(await bytesOf(await exported(page, "Markdown")))).toContain("First words");
});

test("the web page opens from disk with its chart and whole tables, and asks for nothing", async ({ page, ui, api, visitor, otherSite }, info) => {
  const { chat, text } = await createReport(api);
  await api.upload(chat, "days.csv", `Day\n${lines(60, String)}`);
  const days = await api.make(chat, "query_dataset", { dataset_id: "days.csv", save_as_table: "Days" });
  await api.writeDocument(chat, `${text}\n\n![Remote](${otherSite.url}/a.svg)\n\n![Days](artifact:${days})`);
  await ui.open(`/c/${chat}`);
  const saved = pathToFileURL(info.outputPath("report.html"));
  await (await exported(page, "Web page")).saveAs(info.outputPath("report.html"));

  const requests = requestsOf(visitor);
  await visitor.goto(saved.href);
  const figures = visitor.getByRole("figure");
  await expect(drawing(figures.first())).toContainText("North");
  await expectRows(figures.nth(1), TOTALS);
  await expect(figures.last().getByRole("row")).toHaveCount(61);
  expect(await figures.last().getByRole("table").evaluate((table) => table.scrollHeight - table.clientHeight)).toBe(0);
  await expect(visitor.locator("script, button")).toHaveCount(0);
  expect(requests).toEqual([saved.href]);
});

test("the page to print is light, has every diagram, and leaves nothing outside the paper", async ({ page, context, ui, api }, info) => {
  const { chat, text } = await createReport(api);
  const columns = `|${" Consignment |".repeat(12)}\n|${"-|".repeat(12)}\n${lines(70, (row) => `|${` ${row} |`.repeat(12)}`)}`;
  await api.writeDocument(chat, `${text}\n\n${columns}\n${fence("js", `${"total += 1; ".repeat(40)}\n`)}${fence("mermaid", "flowchart TD\nOrder --> Pack --> Ship\n")}<details>\n<summary>More</summary>\n\nFolded away\n\n</details>\n\nEnd.`);
  await context.addInitScript(() => window === top && localStorage.setItem("tandem.theme", "dark"));
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+End");
  await page.keyboard.type(" Just typed.");
  const [sheet] = await Promise.all([context.waitForEvent("page"), chooseExport(page, "Print or PDF")]);
  await expect(sheet.getByRole("main")).toContainText("End. Just typed.");
  await expect(sheet.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await expect(sheet.locator("iframe").contentFrame().locator("svg")).toContainText("Ship");
  await expect.poll(async () => (await box(sheet.locator("iframe"))).height).toBeGreaterThan(200);

  await sheet.evaluate(() => (window.print = () => void (document.title = "Printing")));
  await button(sheet, "Print or save as PDF").click();
  await expect(sheet).toHaveTitle("Printing");
  const pdf = await sheet.pdf({ format: "A4", path: info.outputPath("report.pdf") });
  expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)?.length).toBeGreaterThan(1);

  await sheet.setViewportSize({ width: 665, height: 900 });
  await sheet.emulateMedia({ media: "print" });
  await expect(sheet.getByRole("banner")).toBeHidden();
  await expect(sheet.locator(".chart-medium")).toBeVisible();
  expect(await sheet.getByText("Folded away").evaluate((text) => text.checkVisibility())).toBe(true);
  await expect(sheet.getByRole("table").last()).toHaveCSS("display", "table");
  expect(await sheet.locator("html, table, pre").evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1).length)).toBe(0);
});

for (const width of [390, 1000]) {
  test(`the buttons of the toolbar and of an artifact's header are all in reach at ${width} px`, async ({ page, ui, api }) => {
    const { chat, chart } = await createReport(api);
    const notes = await api.createArtifact(chat, "markdown", "Notes on the quarter", { content: "One" });
    await api.addVersion(notes, { content: "Two" });
    await page.setViewportSize({ width, height: 800 });
    for (const artifact of [chart, notes]) {
      await ui.open(`/c/${chat}?artifact=${artifact}`);
      for (const each of await ui.panel.locator(".panel-head .icon-button:visible").all()) await expect(each).toBeInViewport({ ratio: 1 });
      expect(await ui.panel.locator(".panel-head").evaluate((head) => head.scrollWidth - head.clientWidth)).toBe(0);
      expect((await box(ui.panelTitle)).width).toBeGreaterThan(120);
    }
    await ui.tab("Document").click();
    const [first, last] = [await box(button(ui.document, "Insert")), await box(button(ui.document, "More"))];
    expect(Math.abs(first.y - last.y)).toBeLessThan(8);
    await button(page, "Download").click();
    await expect(page.getByRole("group", { name: "Download as" })).toBeInViewport({ ratio: 1 });
  });
}
