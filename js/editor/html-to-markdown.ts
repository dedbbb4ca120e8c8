// Turns HTML into GitHub-flavoured markdown.
import Turndown from "turndown";
import { isSourceCode, parsePasted } from "./pasted-html";

const FORMATTING = "h1, h2, h3, h4, h5, h6, b, strong, i, em, s, del, strike, a[href], img, li, table, blockquote, code, pre, hr, p + p";

const turndown = new Turndown({
  headingStyle: "atx",
  codeBlockStyle: "fenced",
  emDelimiter: "*",
  hr: "---",
});

turndown.addRule("strikethrough", {
  filter: (node) => node.matches("del, s, strike"),
  replacement: (content) => (content.trim() ? `~~${content}~~` : ""),
});

// Headings on web pages often carry an anchor with nothing but an icon in it.
turndown.addRule("empty link", {
  filter: (node) => node.matches("a") && !node.textContent?.trim() && !node.querySelector("img"),
  replacement: () => "",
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
    const rows = [...(node as HTMLTableElement).rows];
    // Emails use tables for layout.
    if (node.querySelector("table") || node.querySelectorAll("td, th").length < 2) return `\n\n${content}\n\n`;
    const [head = [], ...body] = rows.map((row) => [...row.cells].flatMap(columnsOf));
    const width = body.reduce((widest, row) => Math.max(widest, row.length), head.length);
    const line = (row: string[], filler = "") => `| ${Array.from({ length: width }, (_, i) => row[i] ?? filler).join(" | ")} |`;
    return `\n\n${[line(head), line([], "---"), ...body.map((row) => line(row))].join("\n")}\n\n`;
  },
});

function taskBox(item: HTMLElement): string {
  const box = item.querySelector('input[type="checkbox"]');
  if (box?.closest("li") === item) return box.hasAttribute("checked") ? "[x] " : "[ ] ";
  if (item.hasAttribute("aria-checked")) return item.getAttribute("aria-checked") === "true" ? "[x] " : "[ ] ";
  return "";
}

function columnsOf(cell: HTMLTableCellElement): string[] {
  const text = turndown.turndown(cell).replace(/\s+/g, " ").trim().replaceAll("|", "\\|");
  return [text, ...Array<string>(cell.colSpan - 1).fill("")];
}

/** Null when the HTML has no formatting to keep, and the clipboard's plain text is the better copy. */
export function htmlToMarkdown(html: string): string | null {
  const body = parsePasted(html);
  if (isSourceCode(body) || !body.querySelector(FORMATTING)) return null;
  return turndown
    .turndown(body)
    .replaceAll("\u00a0", " ")
    // Word and Google Docs space their paragraphs with empty ones. Code keeps its blank lines.
    .replace(/^(`{3,})[^]*?^\1$|\n(?: *\n){2,}/gm, (match, fence) => (fence ? match : "\n\n"))
    .trim();
}
