// Pastes rich text as markdown, cells as a table, and pictures as files.
import { syntaxTree } from "@codemirror/language";
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { OWN_COPY } from "../boot/copy";
import { nextNoteNumber } from "./controls/footnotes";
import { addPictures } from "./controls/pictures";
import { noteCopy, ownCopy } from "./copied";
import { EMBEDDED, htmlCells, htmlToMarkdown, PICTURE } from "./html-to-markdown";
import { isSourceCode, parsePasted } from "./pasted-html";
import { takeNotes } from "./pasted-notes";
import { surroundings } from "./surroundings";
import { fill } from "./tables/edits";
import { tabSeparated } from "./tables/tab-separated";
import { placeAt, tableMarkdown } from "./tables/table";

const BLOCK_START = /^(?:#{1,6} |[-*+] |\d+\. |> |\||```|!\[.*\]\((?:file|artifact):[\d@]+\)(?:\n|$))/;
/** Text that starts with a table, a picture or a chart, as the editor copies them. */
const OWN_BLOCK = /^(?:\|.*\n\|[ :|-]+|!\[.*\]\((?:file|artifact):[\d@]+\))(?:\n|$)/;

// Mod-Shift-v, a code editor's copies and this editor's own, unless they are an `OWN_BLOCK`, fall through to the plain paste.
export const pasteAsMarkdown = ViewPlugin.define(() => ({ isPlain: false }), {
  eventObservers: {
    copy: noteCopy,
    cut: noteCopy,
    keydown({ shiftKey, code }) {
      this.isPlain = shiftKey && code === "KeyV";
    },
    keyup() {
      this.isPlain = false;
    },
  },
  eventHandlers: {
    paste({ clipboardData }, view) {
      return clipboardData !== null && !this.isPlain && !clipboardData.types.includes("vscode-editor-data") && paste(view, clipboardData);
    },
  },
});

function paste(view: EditorView, clipboard: DataTransfer): boolean {
  const { state } = view;
  const { from } = state.selection.main;
  const [html, plain] = [clipboard.getData("text/html"), clipboard.getData("text/plain")];
  const isOwn = html.includes(`${OWN_COPY}=""`) || html.includes(`${OWN_COPY}>`);
  const body = html && !isOwn ? parsePasted(html) : null;
  const own = body ? undefined : ownCopy(plain);
  const text = own?.text ?? plain;
  // Office puts a picture of the copied text beside it.
  const hasWords = body ? body.textContent.trim() !== "" : text.trim() !== "" && clipboard.types.includes("text/rtf");
  if (clipboard.files.length > 0 && !hasWords && state.facet(surroundings).upload) {
    void addPictures(view, [...clipboard.files], from);
    return true;
  }
  if (inCode(state)) return false;
  const notes = body ? takeNotes(body, nextNoteNumber(state.doc.toString())) : [];
  if (body && "lacksPictures" in body.dataset) state.facet(surroundings).onNotice?.("Pictures or formulas were left out of the paste, since the browser cannot reach them.");

  const place = placeAt(state, from);
  const cells = place && (own?.cells ?? (body && htmlCells(body)) ?? tabSeparated(text));
  if (cells) {
    dispatchWithNotes(view, fill(state, place, cells), notes);
    return true;
  }
  const markdown = (body && htmlToMarkdown(body)) ?? (body && isSourceCode(body) ? null : asTable(text)) ?? (!place && OWN_BLOCK.test(text) ? text : null);
  if (!markdown) {
    const isRestored = own !== undefined && own.shown !== own.text && own.shown === plain.replaceAll("\r\n", "\n");
    if (isRestored) insert(view, text, []);
    return isRestored;
  }
  insert(view, place ? markdown : setApart(state, markdown), [...(body?.querySelectorAll<HTMLImageElement>(EMBEDDED) ?? [])], notes);
  return true;
}

function asTable(text: string): string | null {
  const cells = tabSeparated(text);
  return cells && cells.length > 1 ? tableMarkdown(cells) : null;
}

/** The notes go to the document's end, in the same step of the history. */
function dispatchWithNotes(view: EditorView, paste: TransactionSpec, notes: string[]): void {
  const pasted = view.state.update(paste);
  if (!notes.length || !pasted.docChanged) return view.dispatch(pasted);
  const end = pasted.newDoc.length;
  const gap = "\n\n".slice(/\n*$/.exec(pasted.newDoc.sliceString(Math.max(0, end - 2)))![0].length);
  // The paste has been through the filters, and a table's would take the notes for text in its last cell.
  view.dispatch(pasted, { changes: { from: end, insert: gap + notes.join("\n\n") }, sequential: true, filter: false });
}

function insert(view: EditorView, markdown: string, pictures: HTMLImageElement[], notes: string[] = []): void {
  const [, ...following] = markdown.split(PICTURE);
  dispatchWithNotes(view, { ...view.state.replaceSelection(markdown.replaceAll(PICTURE, "")), userEvent: "input.paste", scrollIntoView: true }, notes);
  const { head } = view.state.selection.main;
  following.forEach((_, nth) => {
    const file = pictures[nth] && fileOf(pictures[nth].src);
    if (file) void addPictures(view, [file], Math.max(0, head - following.slice(nth).join("").length));
  });
}

// The page's content policy does not let `fetch` read such an address.
function fileOf(address: string): File | null {
  const [, kind = "", encoded = ""] = /^data:image\/(\w+);base64,(.*)/s.exec(address) ?? [];
  try {
    const bytes = Uint8Array.from(atob(decodeURIComponent(encoded)), (letter) => letter.charCodeAt(0));
    return new File([bytes], `picture.${kind}`, { type: `image/${kind}` });
  } catch {
    return null;
  }
}

function inCode(state: EditorState): boolean {
  const { from } = state.selection.main;
  for (const side of [-1, 1] as const) {
    for (let node = syntaxTree(state).resolveInner(from, side); node.parent; node = node.parent) {
      if (node.name === "FencedCode" || node.name === "CodeBlock") return true;
      if (node.name === "InlineCode" && node.from < from && from < node.to) return true;
    }
  }
  return false;
}

/** A heading, list or table only counts as one on lines of its own. */
function setApart({ doc, selection: { main } }: EditorState, markdown: string): string {
  const textBefore = doc.sliceString(doc.lineAt(main.from).from, main.from).trim();
  const textAfter = doc.sliceString(main.to, doc.lineAt(main.to).to).trim();
  const lastLine = markdown.slice(markdown.lastIndexOf("\n") + 1).trimStart();
  const hasText = (nth: number) => nth >= 1 && nth <= doc.lines && doc.line(nth).text.trim() !== "";
  const isUnderText = markdown.startsWith("|") && hasText(doc.lineAt(main.from).number - 1);
  const isOverText = lastLine.startsWith("|") && hasText(doc.lineAt(main.to).number + 1);
  const lead = textBefore && BLOCK_START.test(markdown) ? "\n\n" : isUnderText ? "\n" : "";
  const tail = textAfter && BLOCK_START.test(lastLine) ? "\n\n" : isOverText ? "\n" : "";
  return lead + markdown + tail;
}
