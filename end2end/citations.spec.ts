// Editing around a citation, reviewing a change of one, and selecting words on a PDF's page.
import type { Locator } from "@playwright/test";
import { expect, test, toolCall } from "./support/fixtures";
import { box, button } from "./support/screen";
import { cite, pdf } from "./support/sources";

const NOTES = "Slate lasts a century.";

test("keys at the edges of a citation never break it", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.addSource(chat, "notes.txt", NOTES);
  const cited = (label: string) => cite(id, 1, "lasts a century", label);
  await api.writeDocument(chat, `So ${cited("Notes")}`);
  await ui.open(`/c/${chat}`);
  await expect(ui.editor.locator(".citation-mark")).toHaveText("§ 1");
  await ui.editor.focus();
  const steps: [string, string][] = [
    ["Control+End ArrowLeft x", `So ${cited("Notesx")}`],
    ["Backspace ArrowRight .", `So ${cited("Notes")}.`],
    ["ArrowLeft ArrowLeft Enter", `So ${cited("Notes")}\n.`],
    ["Backspace Backspace Backspace", "So ."],
    ["Control+z Control+Home ArrowRight ArrowRight ArrowRight Delete y", "So y."],
  ];
  for (const [keys, text] of steps) {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
    await expect.poll(async () => (await api.documentText(chat)).replace(/\n+/g, "\n").trim(), keys).toBe(text);
  }
});

test("a quotation that is edited apart from its citation loses its mark", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const id = await api.addSource(chat, "notes.txt", NOTES);
  await api.writeDocument(chat, `> “Slate lasts a century” ${cite(id, 1, "Slate lasts a century")}\n\nMore.`);
  await ui.open(`/c/${chat}`);
  await expect(ui.editor).toContainText("“Slate lasts a century” Survey§ 1More.");
  await ui.editor.getByText("“Slate").dblclick({ position: { x: 40, y: 8 } });
  await page.keyboard.type("Tin");
  await expect(ui.editor).toContainText(/“Tin ?lasts a century” Surveynot foundMore\./);
  await expect(ui.editor.locator("a.citation")).toHaveAttribute("title", /The text quotes “Tin/);
});

test("the editor marks each misquotation that the server finds, however it is set", async ({ ui, api }) => {
  const chat = await api.createChat();
  const citation = cite(await api.addSource(chat, "notes.txt", NOTES), 1, "Slate lasts a century");
  const forms = ["> @. #", "> @.\n>\n> — #", "They say ‘@’ #", "They say “@”.[^1]\n\n[^1]: See #."];
  for (const [words, status] of [["Slate lasts a century", "found"], ["Slate lasts a year", "missing"]]) {
    await api.writeDocument(chat, forms.map((form) => form.replace("@", words).replace("#", citation)).join("\n\nNext.\n\n"));
    await ui.open(`/c/${chat}`);
    await expect(ui.editor.locator(`a.citation.${status}`)).toHaveCount(forms.length);
  }
});

test("a changed citation shows its new mark, and then the buttons", async ({ ui, api, model }) => {
  const chat = await api.createChat();
  const id = await api.addSource(chat, "notes.txt", NOTES);
  await api.writeDocument(chat, `So ${cite(id, 1, "Slate lasts a century")}.`);
  await ui.open(`/c/${chat}`);
  model.reply(toolCall("update_document", { content: `So ${cite(id, 1, "Slate lasts one century")}.` }));
  model.reply("Changed.");
  await ui.ask("Change it");
  await expect(ui.editor).toContainText(/century"\)not foundKeepUndo\./);
  await button(ui.editor, "Undo this change").click();
  await expect(ui.editor).toHaveText("So Survey§ 1.");
});

test("a mark stays on the line of its last word and its full stop", async ({ page, ui, api, model }) => {
  const chat = await api.createChat();
  const text = `Slate is known to last ${cite(await api.addSource(chat, "notes.txt", NOTES), 1, "Slate lasts", "the notes")}.`;
  await api.writeDocument(chat, text);
  model.reply(text);
  await api.turn(chat, "Does it?");
  await ui.open(`/c/${chat}`);
  await expect(page.locator(".citation-mark")).toHaveText(["§ 1", "§ 1"]);
  for (const paragraph of [ui.editor.locator(".cm-line").first(), ui.reply.locator("p").first()]) {
    const brokenAt = await paragraph.evaluate((element: HTMLElement) => {
      const texts: Node[] = [];
      for (const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT); walker.nextNode(); ) texts.push(walker.currentNode);
      const topOfEnd = (node: Node) => {
        const range = new Range();
        range.selectNodeContents(node);
        return [...range.getClientRects()].at(-1)!.top;
      };
      return Array.from({ length: 100 }, (_, nth) => 120 + 2 * nth).filter((width) => {
        element.style.width = `${width}px`;
        const tops = texts.slice(-3).map(topOfEnd);
        return Math.max(...tops) - Math.min(...tops) > 10;
      });
    });
    expect(brokenAt).toEqual([]);
  }
});

test("a drag past the end of a line takes no more, in columns and tables too", async ({ page, ui, api, browser }) => {
  const chat = await api.createChat();
  const columns = `<div style="columns: 2">Alpha begins a longer line<br>and stops.<br>Below comes another line<br>Gamma opens the second<br>column here.<br>Under it is one line more</div>`;
  const table = `<table cellpadding="8"><tr><td>North<td>twelve<td>rising<tr><td>South<td>seven<td>falling</table>`;
  const id = await api.addSource(chat, "columns.pdf", await pdf(browser, [columns + table]));
  await api.writeDocument(chat, cite(id, 1, "Alpha begins"));
  await ui.open(`/c/${chat}`);
  await ui.editor.locator(".citation-mark").click();
  const word = (text: string) => ui.source.getByRole("document").getByText(text, { exact: true });
  const dragged = async (first: Locator, last: Locator, past: number) => {
    await page.evaluate(() => getSelection()!.removeAllRanges());
    const [from, to] = [await box(first), await box(last)];
    await page.mouse.move(from.x + 1, from.y + from.height / 2);
    await page.mouse.down();
    await page.mouse.move(to.x + to.width + past, to.y + to.height / 2, { steps: 8 });
    await page.mouse.up();
    return page.evaluate(() => getSelection()!.toString().replace(/\s+/g, " ").trim());
  };
  for (const past of [-2, 8, 30, 60]) {
    expect.soft(await dragged(word("Alpha"), word("stops."), past), `${past}`).toBe("Alpha begins a longer line and stops.");
    expect.soft(await dragged(word("Gamma"), word("here."), past), `${past}`).toBe("Gamma opens the second column here.");
  }
  expect.soft(await dragged(word("twelve"), word("twelve"), -2)).toBe("twelve");
  expect(await dragged(word("twelve"), word("rising"), 30)).toBe("twelve rising");
});

test("the side tabs stand apart in a narrow pane", async ({ page, ui }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await ui.open("/");
  const spare = await page.locator(".pane-head button").evaluateAll((tabs) =>
    tabs.map((tab) => {
      const name = new Range();
      name.selectNodeContents(tab);
      return tab.clientWidth - name.getBoundingClientRect().width;
    }),
  );
  expect(Math.min(...spare)).toBeGreaterThan(8);
});

test("on a small screen a source stands beside the pane that cited it, and the other comes back", async ({ page, ui, api, model }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  const chat = await api.createChat();
  const cited = cite(await api.addSource(chat, "notes.txt", NOTES), 1, "Slate lasts");
  await api.writeDocument(chat, `So ${cited}`);
  const code = await api.createArtifact(chat, "code", "rates.py", { content: "rate = 1", language: "python" });
  await ui.open(`/c/${chat}`);
  model.reply(`See ${cited}.`);
  await ui.ask("Where?");
  for (const [from, other] of [[ui.editor, ui.reply], [ui.reply, ui.editor]] as const) {
    await from.locator(".citation-mark").click();
    await expect(other).toBeHidden();
    await expect(from).toBeVisible();
    expect((await box(page.locator(".source-reader"))).width).toBeGreaterThan(540);
    await page.locator(".source-reader").getByRole("button", { name: /^Close/ }).click();
    await expect(other).toBeVisible();
  }
  await ui.editor.locator(".citation-mark").click();
  await button(page, "Chat pane").click();
  for (const part of [ui.editor, ui.reply, page.locator(".source-reader")]) await expect(part).toBeVisible();

  await ui.open(`/c/${chat}?artifact=${code}`);
  await ui.reply.locator(".citation-mark").click();
  await expect(page.locator(".source-reader")).toBeVisible();
  await expect(ui.panel).toBeHidden();
});

test("a source that is read on a small screen follows the keys, outlasts a new artifact, and gives way to a wider window", async ({ page, ui, api, model }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  const chat = await api.createChatWith("Roofs");
  const cited = cite(await api.addSource(chat, "notes.txt", NOTES), 1, "Slate lasts");
  await ui.open(`/c/${chat}`);
  model.reply(`See ${cited}.`);
  await ui.ask("Where?");
  await ui.editor.hover();
  await page.keyboard.press("Tab");
  await ui.reply.locator("[data-citation]").press("Enter");
  await expect(ui.editor).toBeHidden();
  model.reply(toolCall("create_artifact", { artifact_type: "code", title: "rates.py", content: "rate = 1", language: "python" })).reply("Made.");
  await ui.ask("And in code?");
  await expect(page.locator(".source-reader")).toBeVisible();
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(ui.editor).toBeVisible();
  await expect(button(page.getByRole("navigation", { name: "Show in the canvas" }), /rates.py/)).toContainText("New");
});

test("a citation that fills a table's cell is removed whole", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  const cited = cite(await api.addSource(chat, "notes.txt", NOTES), 1, "Slate lasts");
  await api.writeDocument(chat, `|a|b|\n|-|-|\n|${cited}|c|\n| ${cited} | ${cited} |`);
  await ui.open(`/c/${chat}`);
  await expect(ui.editor.locator(".cm-grid-cell")).toHaveText(["a", "b", "Survey§ 1", "c", "Survey§ 1", "Survey§ 1"]);
  await ui.editor.getByText("c", { exact: true }).click();
  for (const key of ["Shift+Tab", "ArrowRight", "Backspace", "Backspace", "x"]) await page.keyboard.press(key);
  await expect.poll(() => api.documentText(chat)).toMatch(/\n\| *x *\| *c *\|\n/);
});
