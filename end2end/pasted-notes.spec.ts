// Footnotes and endnotes that are pasted with a text, in the shapes that word processors give them.
import { expectPastedAs, paste } from "./support/editing";
import { expect, test } from "./support/fixtures";

function wordAnchor(id: string, href: string, name: string): string {
  return `<a style='mso-footnote-id:\n${id}' href="#${href}" name="${name}" title=""><span class=MsoFootnoteReference><span
style='mso-special-character:footnote'><![if !supportFootnotes]><span class=MsoFootnoteReference><span style='font-size:12.0pt'>[1]</span></span><![endif]></span></span></a>`;
}
const wordMark = (kind: string, nth: number) => wordAnchor(kind + nth, `_${kind}${nth}`, `_${kind}ref${nth}`);
const wordNote = (kind: string, nth: number, text: string, more = "") =>
  `<div style='mso-element:footnote' id=${kind}${nth}>\n<p class=MsoFootnoteText>${wordAnchor(kind + nth, `_${kind}ref${nth}`, `_${kind}${nth}`)} ${text}<o:p></o:p></p>${more}\n</div>`;
const wordNotes = (notes: string) =>
  `<div style='mso-element:footnote-list'><![if !supportFootnotes]><br clear=all>\n<hr align=left size=1 width="33%">\n<![endif]>${notes}</div>`;

const ONE_NOTE = `<p class=MsoNormal>Tea${wordMark("ftn", 1)}</p>${wordNotes(wordNote("ftn", 1, "Green."))}`;

const PASTES = [
  [
    "Word's footnotes and endnotes",
    `<p class=MsoNormal>Tea${wordMark("ftn", 1)}(hot) and jam${wordMark("edn", 1)}.</p>` +
      wordNotes(wordNote("ftn", 1, "See <i>Leaves</i>.", "<p class=MsoFootnoteText>And more.</p>")) + wordNotes(wordNote("edn", 1, "Plum.")),
    "Tea[^1]\\(hot) and jam[^2].\n\n[^1]: See *Leaves*.\n\n    And more.\n\n[^2]: Plum.",
  ],
  [
    "LibreOffice's footnotes",
    `<p>Tea<a class="sdfootnoteanc" name="sdfootnote1anc" href="#sdfootnote1sym"><sup>1</sup></a>.</p>
<div id="sdfootnote1"><p class="sdfootnote"><a class="sdfootnotesym" name="sdfootnote1sym" href="#sdfootnote1anc">1</a>Green.</p><p><br></p></div>`,
    "Tea[^1].\n\n[^1]: Green.",
  ],
  [
    "the footnotes of a page that Google Docs has exported",
    '<p>Tea<sup><a href="#ftnt1" id="ftnt_ref1">[1]</a></sup>.</p><hr><div><p><a href="#ftnt_ref1" id="ftnt1">[1]</a><span>&nbsp;Green.</span></p></div>',
    "Tea[^1].\n\n[^1]: Green.",
  ],
  ["a mark without its note, with no link", `<p>Tea${wordMark("ftn", 1)}.</p>`, "Tea[1]."],
  ["a link to a note on the web", '<p>Tea<a href="https://example.org/#fn1">1</a> <a href="https://example.org/#ftnt1">2</a></p>', "Tea[1](https://example.org/#fn1) [2](https://example.org/#ftnt1)"],
] as const;

for (const [name, html, markdown] of PASTES) {
  test(`pasting keeps ${name}`, ({ ui, api }) => expectPastedAs(ui, api, html, markdown));
}

test("pasted notes get free labels at the document's end, and are undone with their text", async ({ page, ui, api }) => {
  const before = "Jam[^1] and\n\n[^1]: Plum.";
  const chat = await api.createChatWith(before);
  await ui.open(`/c/${chat}`);
  await ui.editor.press("ControlOrMeta+Home");
  await paste(ui.editor, { "text/html": ONE_NOTE });
  await api.expectDocument(chat, `Tea[^2]${before}\n\n[^2]: Green.`);
  await page.keyboard.press("ControlOrMeta+z");
  await api.expectDocument(chat, before);
  await paste(ui.editor, { "text/html": ONE_NOTE });
  await page.keyboard.type(", ");
  await api.expectDocument(chat, `Tea[^2], ${before}\n\n[^2]: Green.`);
  await expect(ui.editor.locator(".cm-note-line")).toHaveCount(2);
});

test("cells that are pasted into a table bring their notes", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("| A | B |\n| --- | --- |\n| one | two |");
  await ui.open(`/c/${chat}`);
  await ui.editor.getByText("one").click();
  await paste(ui.editor, { "text/html": `<table><tr><td>Tea${wordMark("ftn", 1)}</td><td>3</td></tr></table>${wordNotes(wordNote("ftn", 1, "Green."))}` });
  await api.expectDocument(chat, "| A | B |\n| --- | --- |\n| Tea[^1] | 3 |\n\n[^1]: Green.");
  await page.keyboard.press("ControlOrMeta+z");
  await api.expectDocument(chat, "| A | B |\n| --- | --- |\n| one | two |");
});
