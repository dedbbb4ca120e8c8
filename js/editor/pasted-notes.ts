// Finds the footnotes and endnotes in pasted HTML: Word's, LibreOffice's, and those of a page that Google Docs has exported.
import { EMBEDDED, htmlToMarkdown, NOTE } from "./html-to-markdown";

/** Each of these writes a link from the mark to the note, and one that leads back from the note's start. */
const TO_NOTE = /#(_ftn|_edn|ftnt|sdfootnote|sdendnote)(\d+)(?:sym)?$/;
const TO_MARK = /#(_ftn|_edn|ftnt|sdfootnote|sdendnote)(?:_?ref(\d+)|(\d+)anc)$/;
const INLINE = "sup, span, font, b, strong, i, em, code";

interface Link {
  anchor: Element;
  note: string;
}

/** Takes the notes out of `body` and leaves their marks, numbered from `first`. Gives their definitions in markdown. */
export function takeNotes(body: HTMLElement, first: number): string[] {
  const [marks, backs] = [linksIn(body, TO_NOTE), linksIn(body, TO_MARK)];
  const backOf = new Map(backs.map(({ note, anchor }) => [note, anchor]));
  const taken = new Map<string, { label: number; text: HTMLElement }>();
  for (const { anchor, note } of marks) {
    const back = backOf.get(note);
    const text = back && !taken.has(note) && takeText(back);
    if (text) taken.set(note, { label: first + taken.size, text });
    const label = taken.get(note)?.label;
    if (label !== undefined) withWrappers(anchor).replaceWith(NOTE + label + NOTE);
  }
  // What is left has lost its other half, and leads nowhere unless it is to a page on the web.
  const dead = [...marks, ...backs].filter(({ anchor }) => body.contains(anchor) && !/^https?:/.test(anchor.getAttribute("href")!));
  for (const { anchor } of dead) anchor.replaceWith(...anchor.childNodes);
  if (taken.size || dead.length) body.dataset.mended = "";

  return [...taken.values()].map(({ label, text }) => {
    for (const picture of text.querySelectorAll(EMBEDDED)) {
      picture.remove();
      body.dataset.lacksPictures = "";
    }
    text.dataset.mended = "";
    return `[^${label}]: ${(htmlToMarkdown(text) ?? text.textContent).replace(/\n(?=.)/g, "\n    ")}`;
  });
}

function linksIn(body: HTMLElement, address: RegExp): Link[] {
  return [...body.querySelectorAll("a[href]")].flatMap((anchor) => {
    const found = address.exec(anchor.getAttribute("href")!);
    return found ? [{ anchor, note: found.slice(1).join("") }] : [];
  });
}

/** A note is a `div` of its own, or else one paragraph. */
function takeText(back: Element): HTMLElement | null {
  const isOwn = (block: HTMLElement) =>
    block.textContent.trim().startsWith(back.textContent.trim()) && linksIn(block, TO_MARK).length === 1 && linksIn(block, TO_NOTE).length === 0;
  const text = [back.closest("div"), back.closest("p")].find((block) => block && isOwn(block));
  if (!text) return null;
  if (text.previousElementSibling?.matches("hr")) text.previousElementSibling.remove();
  withWrappers(back).remove();
  text.remove();
  return text;
}

/** With the styles that are around nothing else, such as the one that raises it. */
function withWrappers(anchor: Element): Element {
  const parent = anchor.parentElement;
  return parent?.matches(INLINE) && parent.childNodes.length === 1 ? withWrappers(parent) : anchor;
}
