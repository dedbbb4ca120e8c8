// Turns HTML into GitHub-flavoured markdown.
import Turndown from "turndown";
import { isSourceCode } from "./pasted-html";
import { escapePipes, tableMarkdown } from "./tables/table";

/** Stands where an embedded picture was, whose bytes would be megabytes of text. */
export const PICTURE = "\ufdd0";
/** Stands on both sides of a footnote's label, whose own syntax would be escaped. */
export const NOTE = "\ufdd1";
export const EMBEDDED = 'img[src^="data:"]';

const FORMATTING = "h1, h2, h3, h4, h5, h6, b, strong, i, em, s, del, strike, a[href], img, li, table, blockquote, code, pre, hr, sub, sup, math, .live-number, p + p";

const turndown = new Turndown({
  headingStyle: "atx",
  codeBlockStyle: "fenced",
  emDelimiter: "*",
  hr: "---",
});

// Between `\[` and `\]`, words would pass for a formula. So brackets are escaped only where they would make a link,
// a task or a footnote, and never the opening one.
const escape = turndown.escape.bind(turndown);
turndown.escape = (text) =>
  escape(text)
    .replace(/\\(\\|\[|\](?![(:]))/g, (all, mark: string) => (mark === "\\" ? all : mark))
    .replace(/^(\[[ xX])\]/, "$1\\]")
    .replaceAll("[^", "[\\^");

turndown.addRule("strikethrough", {
  filter: (node) => node.matches("del, s, strike"),
  replacement: (content) => (content.trim() ? `~~${content}~~` : ""),
});

turndown.addRule("raised and lowered", {
  filter: ["sub", "sup"],
  replacement: (content, { localName }) => (content.trim() ? `<${localName}>${content}</${localName}>` : ""),
});

turndown.addRule("embedded picture", {
  filter: (node) => node.matches(EMBEDDED),
  replacement: () => PICTURE,
});

// Headings on web pages often carry an anchor with nothing but an icon in it.
turndown.addRule("empty link", {
  filter: (node) => node.matches("a") && !node.textContent?.trim() && !node.querySelector("img"),
  replacement: () => "",
});

// What is copied from a reply or the panel stays a formula, a live number or a citation.
turndown.addRule("formula", {
  filter: (node) => node.localName === "math",
  replacement(content, node) {
    const latex = node.getAttribute("alttext") ?? node.querySelector('annotation[encoding="application/x-tex"]')?.textContent;
    const mark = node.getAttribute("display") === "block" ? "$$" : "$";
    return latex ? mark + latex.trim() + mark : content;
  },
});

turndown.addRule("live number", {
  filter: (node) => node.matches('.live-number[data-number^="{"]'),
  replacement: (_, { dataset }) => (JSON.parse(dataset.number!) as { link: string }).link,
});

turndown.addRule("citation", {
  filter: (node) => node.matches('.citation[data-citation*="source_id"]'),
  replacement(words, { dataset }) {
    const { source_id, page, quote } = JSON.parse(dataset.citation!) as { source_id: number; page: number | null; quote: string };
    return `[${words}](source:${source_id}${page ? `#page=${page}` : ""} "${quote.replace(/["\\&|$]/g, "\\$&").replaceAll("](source:", "]\\(source:")}")`;
  },
});

turndown.addRule("bare code block", {
  filter: (node) => node.matches("pre") && node.firstChild?.nodeName !== "CODE",
  replacement(_, node) {
    const code = (node.textContent ?? "").replace(/\n$/, "");
    let fence = "```";
    while (code.includes(fence)) fence += "`";
    return `\n\n${fence}\n${code}\n${fence}\n\n`;
  },
});

turndown.addRule("list item", {
  filter: "li",
  replacement(content, item) {
    const list = item.parentElement;
    const start = Number(list?.getAttribute("start") ?? 1) || 1;
    const marker = list?.matches("ol") ? `${start + [...list.children].indexOf(item)}. ` : "- ";
    const text = content.trim().replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`);
    return `${marker}${taskBox(item)}${text}\n`;
  },
});

turndown.addRule("table", {
  filter: "table",
  replacement(content, node) {
    const table = node as HTMLTableElement;
    if (isLayout(table)) return `\n\n${content}\n\n`;
    const caption = table.caption ? `${turndown.turndown(table.caption)}\n\n` : "";
    return `\n\n${caption}${tableMarkdown(cellsOf(table))}\n\n`;
  },
});

function convert(element: HTMLElement): string {
  // Right after a note's mark, a parenthesis would make a link of it.
  return turndown.turndown(element).replace(/\ufdd1(\d+)\ufdd1(?=(\(?))/g, (_, label: string, next: string) => `[^${label}]${next && "\\"}`);
}

function taskBox(item: HTMLElement): string {
  const box = item.querySelector('input[type="checkbox"]');
  if (box?.closest("li") === item) return box.hasAttribute("checked") ? "[x] " : "[ ] ";
  if (item.hasAttribute("aria-checked")) return item.getAttribute("aria-checked") === "true" ? "[x] " : "[ ] ";
  return "";
}

// Emails use tables for layout.
function isLayout(table: HTMLTableElement): boolean {
  return table.matches('[role="presentation"]') || table.querySelector("table") !== null || table.querySelectorAll("td, th").length < 2;
}

/** A merged cell's text is in its first place, and its other places are empty. */
function cellsOf({ rows }: HTMLTableElement): string[][] {
  const grid = [...rows].map((): string[] => []);
  [...rows].forEach((row, top) => {
    let left = 0;
    for (const cell of row.cells) {
      while (grid[top]![left] !== undefined) left++;
      for (const covered of grid.slice(top, top + Math.max(1, cell.rowSpan))) {
        for (let nth = 0; nth < cell.colSpan; nth++) covered[left + nth] = "";
      }
      // Neither a number nor a minus starts a list in a cell.
      const text = convert(cell).trim().replace(/^\\-/, "-").replace(/^(\d+)\\\./, "$1.");
      grid[top]![left] = escapePipes(text.replace(/\s*\n\s*/g, "<br>").replace(/\s+/g, " "));
    }
  });
  // A selection that starts at the first heading lacks the empty corner before it.
  const [head = [], next = []] = grid;
  const lacksOne = head.length > 1 && head.length === next.length - 1 && grid.some((row) => row[head.length]);
  if (lacksOne && !rows[0]!.querySelector("[rowspan]")) head.unshift("");
  return grid.filter((row) => row.length > 0).map((row) => Array.from(row, (text) => text ?? ""));
}

/** The cells as markdown, if the HTML is one table and nothing else. */
export function htmlCells(body: HTMLElement): string[][] | null {
  const table = body.querySelector("table");
  if (!table || isLayout(table) || table.textContent.trim() !== body.textContent.trim()) return null;
  return cellsOf(table).map((row) => row.map((text) => text.replaceAll(PICTURE, "")));
}

/** Null when the HTML has no formatting to keep, and the clipboard's plain text is the better copy. */
export function htmlToMarkdown(body: HTMLElement): string | null {
  if (isSourceCode(body) || !(body.querySelector(FORMATTING) || "mended" in body.dataset)) return null;
  return convert(body)
    .replaceAll("\u00a0", " ")
    // Word and Google Docs space their paragraphs with empty ones. Code keeps its blank lines.
    .replace(/^(`{3,})[^]*?^\1$|\n(?: *\n){2,}/gm, (match, fence) => (fence ? match : "\n\n"))
    .trim();
}
