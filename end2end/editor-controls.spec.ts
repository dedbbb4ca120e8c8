// The menu of blocks, the bar by a selection, and bringing in pictures and rich text.
import type { Page } from "@playwright/test";
import { expectAccessible, expectPastedAs, paste } from "./support/editing";
import { expect, test } from "./support/fixtures";
import { showPane } from "./support/scene";
import { button } from "./support/screen";

/** In base64. */
function picture(page: Page, type: string, width: number): Promise<string> {
  return page.evaluate(({ type, width }) => Object.assign(document.createElement("canvas"), { width, height: 30 }).toDataURL(type).split(",")[1]!, { type, width });
}

test("a report is written without typing a mark", async ({ page, ui, api }) => {
  const { keyboard } = page;
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await ui.editor.click();
  await keyboard.type("/");
  await expect(page.getByRole("listbox", { name: "Insert" })).toBeVisible();
  await expectAccessible(page);
  await keyboard.type("h1\nTrip\nTea and/or /usr/bin\n");
  await keyboard.press("Backspace");
  await keyboard.type(" /foot\nA note.\n too");
  await keyboard.press("Shift+Enter");
  await keyboard.type("below\n/num\none\ntwo");
  await keyboard.press("Tab");
  await keyboard.type("\n\n\nEnd");
  await api.expectDocument(chat, "# Trip\n\nTea and/or /usr/bin[^1] too\nbelow\n\n1. one\n   1. two\n\nEnd\n\n[^1]: A note.");
});

test("the bar formats a selection, and makes, changes and removes a link", async ({ page, ui, api }) => {
  const { keyboard } = page;
  const bar = page.getByRole("toolbar", { name: "Format" });
  const address = page.getByRole("textbox", { name: "Link address" });
  const chat = await api.createChatWith("Buy boots");
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+End");
  await keyboard.press("ControlOrMeta+Shift+ArrowLeft");
  await button(bar, "Bold").click();
  await expect(button(bar, "Bold")).toHaveAttribute("aria-pressed", "true");
  await expectAccessible(page);
  await keyboard.press("Alt+F10");
  await keyboard.press("Enter");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await button(bar, "Link").click();
  await keyboard.type("example.com\n");
  await api.expectDocument(chat, "# Buy **[boots](https://example.com)**");
  await expect(bar).toBeHidden();

  await keyboard.press("ControlOrMeta+k");
  await expect(address).toHaveValue("https://example.com");
  await expectAccessible(page);
  await button(page, "Remove link").click();
  await keyboard.press("ControlOrMeta+Shift+8");
  await api.expectDocument(chat, "- Buy **boots**");
});

for (const width of [1440, 390]) {
  test(`the link form shows all of a long address at ${width} px`, async ({ page, ui, api }) => {
    const long = "https://www.example.com/reports/2026/annual-harvest-report.html?region=north#totals";
    const address = page.getByRole("textbox", { name: "Link address" });
    const hidden = () => address.evaluate((field) => [field.scrollWidth - field.clientWidth, field.scrollHeight - field.clientHeight]);
    const chat = await api.createChatWith(`See [the report](${long})`);
    await page.setViewportSize({ width, height: 800 });
    await ui.open(`/c/${chat}`);
    if (width === 390) await showPane(page, "Canvas");
    await ui.editor.getByText("the report").click();
    await page.keyboard.press("ControlOrMeta+k");
    await expect.poll(hidden).toEqual([0, 0]);
    await address.fill(`${long}\n-and-the-tables-that-go-with-them`);
    await expect.poll(hidden).toEqual([0, 0]);
    await expect(page.getByRole("form", { name: "Link" })).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("Enter");
    await api.expectDocument(chat, `See [the report](${long}-and-the-tables-that-go-with-them)`);
  });
}

test("a picture lands where it was pasted, and a photo is drawn again", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("One\n\nTwo");
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(/\/pictures/, (route) => held.then(() => route.continue()));
  await ui.open(`/c/${chat}`);
  await ui.goToEndOfLine(1);
  await paste(ui.editor, {}, { "photo.jpg": await picture(page, "image/jpeg", 4800) });
  await expect(ui.editor.getByText("Uploading the picture…")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("Zero\n");
  release();
  await expect.poll(() => api.documentText(chat)).toMatch(/^Zero\n\nOne\n\n!\[\]\(file:\d+\)\n\nTwo$/);
  await expect(ui.editor.locator("img[src]")).toHaveJSProperty("naturalWidth", 2400);

  await page.keyboard.press("ControlOrMeta+End");
  const chooser = page.waitForEvent("filechooser");
  await page.keyboard.type("\n/pic\n");
  await (await chooser).setFiles({ name: "dot.png", mimeType: "image/png", buffer: Buffer.from(await picture(page, "image/png", 30), "base64") });
  await expect.poll(() => api.documentText(chat)).toMatch(/Two\n\n!\[\]\(file:\d+\)\n\n$/);
});

test("text from Google Docs and Word keeps its structure and its pictures", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await ui.editor.click();
  const image = `<img src="data:image/png;base64,${await picture(page, "image/png", 30)}">`;
  const docs = `<b style="font-weight:normal"><h2><span style="font-weight:700">Plan</span></h2>
    <p><span style="font-weight:700">Area</span><span> in m</span><span style="vertical-align:super">2</span></p><p><span>${image}</span></p>
    <ul><li aria-checked="true">${image}<p><span>Done</span></p></li><ul><li><p>Inner</p></li></ul></ul></b>`;
  const item = (text: string) => `<p style="mso-list:l0 level1 lfo1"><![if !supportLists]><span style="mso-list:Ignore">1.</span><![endif]>${text}<o:p></o:p></p>`;
  await paste(ui.editor, { "text/html": `<p class=MsoTitle>Report</p>${item("First")}${item("<i>Second</i>")}${docs}` });
  const stored = async () => (await api.documentText(chat)).replace(/file:\d+/, "file:1");
  await expect.poll(stored).toBe("# Report\n\n1. First\n2. *Second*\n\n## Plan\n\n**Area** in m<sup>2</sup>\n\n![](file:1)\n\n- [x] Done\n  - Inner");
});

test("pasted words in square brackets stay words", async ({ ui, api }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await ui.editor.click();
  await paste(ui.editor, { "text/html": '<p><b>As</b> shown [3–5] and [<a href="https://example.org/">1</a>], not [a](b)</p><ul><li>[x] is [^1]</li></ul>' });
  await api.expectDocument(chat, "**As** shown [3–5] and [[1](https://example.org/)], not [a\\](b)\n\n- [x\\] is [\\^1]");
});

const wordItem = (number: number, text: string) => `<p style="mso-list:l0 level1 lfo1"><span style="mso-list:Ignore">${number}.</span>${text}</p>`;
const PASTES = [
  ["Word's numbers", `${wordItem(7, "Mix")}<p>Wait.</p>${wordItem(8, "Bake")}`, "7. Mix\n\nWait.\n\n8. Bake"],
  ["Word's clause numbers", ["4.1", "4.2"].map((mark) => `<p style="mso-list:l0 level2 lfo1"><span style="mso-list:Ignore">${mark}</span>Pay</p>`).join(""), "- 4.1 Pay\n- 4.2 Pay"],
  ["Word's symbols", '<p>50 <span style="font-family:Symbol">m</span>g if <span style="font-family:Symbol">³</span> 18</p>', "50 μg if ≥ 18"],
  ["Word's text without its comments", '<p>We offer 5%<a class=msocomanchor href="#_msocom_1">[AB1]</a>.</p><div style="mso-element:comment-list"><hr><p>We could go to 9%.</p></div>', "We offer 5%."],
  ["the levels of Word on the web", [[1, "Pay"], [2, "Cash"]].map(([level, text]) => `<div class="ListContainerWrapper"><ol><li data-aria-level="${level}"><p>${text}</p></li></ol></div>`).join(""), "1. Pay\n   1. Cash"],
  ["Slack's paragraphs", '<div><b>Sold</b> 12<span class="c-mrkdwn__br"></span>15 are left</div>', "**Sold** 12\n\n15 are left"],
  ["lines of code", "<p>Run:</p><pre>cd build<br>ls</pre>", "Run:\n\n```\ncd build\nls\n```"],
  ["a struck-out cell, and not Excel's hidden row", '<table><tr><td>Item</td><td>Price</td></tr><tr><td>Tea</td><td style="text-decoration:line-through">30</td></tr><tr style="display:none"><td></td><td></td></tr></table>',
    "| Item | Price |\n| --- | --- |\n| Tea | ~~30~~ |"],
  ["headings over their columns", "<table><tr><th>2023</th><th><button>2024</button></th></tr><tr><td>North</td><td>5</td><td>7</td></tr></table>",
    "|  | 2023 | 2024 |\n| --- | --- | --- |\n| North | 5 | 7 |"],
  ["headings beside a column of buttons", "<table><tr><th>Name</th><th>Price</th></tr><tr><td>Tea</td><td>3</td><td><button>Edit</button></td></tr></table>",
    "| Name | Price |  |\n| --- | --- | --- |\n| Tea | 3 |  |"],
  ["a formula with no MathML", '<p><b>So</b> <span class="katex"><span class="katex-html">x+1</span></span> holds</p>', "**So** x+1 holds"],
] as const;

for (const [name, html, markdown] of PASTES) {
  test(`pasting keeps ${name}`, ({ ui, api }) => expectPastedAs(ui, api, html, markdown));
}

test("a paste says when Word's formulas were left out", async ({ page, ui, api }) => {
  await ui.open(`/c/${await api.createChat()}`);
  await ui.editor.click();
  await paste(ui.editor, { "text/html": '<p>So <img src="file:///C:/clip_image001.png"> holds.</p><p>Next</p>' });
  await expect(page.getByText("were left out of the paste")).toBeVisible();
});

test("a formula, a live number and a citation that are copied from a reply stay what they were", async ({ page, ui, api, model }) => {
  const chat = await api.createChat();
  const table = await api.createArtifact(chat, "table", "Totals", { columns: ["n"], rows: [[12]] });
  const source = await api.addSource(chat, "survey.txt", "Most roofs are flat in this town.");
  const said = `We sold [12](artifact:${table}?column=n) of $x^2 + \\frac{1}{2}$, says [the survey](source:${source}#page=1 "Most roofs are flat") here.`;
  model.reply(said);
  await api.turn(chat, "How many?");
  await ui.open(`/c/${chat}`);
  await page.locator("p", { has: page.locator("math") }).selectText();
  await page.keyboard.press("ControlOrMeta+c");
  await ui.editor.click();
  await page.keyboard.press("ControlOrMeta+v");
  await api.expectDocument(chat, said);
});
