// The editor for markdown.
import { markdownLanguage, pasteURLAsLink } from "@codemirror/lang-markdown";
import { Language } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { LeafBlock, MarkdownParser } from "@lezer/markdown";
import { controls } from "./controls";
import { lineDirections } from "./direction";
import { mountWith } from "./editor";
import { proseTheme } from "./theme";
import { dialect, drawn } from "./drawn";
import { sourceView } from "./source-view";
import { pasteAsMarkdown } from "./paste";
import { tables } from "./tables";

// Every key parses its whole paragraph again, so a pasted log with no blank lines is cut into several.
const LONGEST_PARAGRAPH = 20_000;
// The rows after a cut are drawn as plain text, so a table is given longer.
const LONGEST_TABLE = 100_000;
const isTable = (leaf: LeafBlock) => leaf.parsers.some((parser) => "rows" in parser && parser.rows);
const isTooLong = (leaf: LeafBlock) => leaf.content.length > (isTable(leaf) ? LONGEST_TABLE : LONGEST_PARAGRAPH);
const parser = (markdownLanguage.parser as MarkdownParser).configure(dialect).configure({
  parseBlock: [{ name: "LongParagraph", endLeaf: (_, __, leaf) => isTooLong(leaf) }],
});

// Put together by hand because `markdown()` brings the HTML, CSS and JavaScript parsers with it.
const prose: Extension = [
  new Language(markdownLanguage.data, parser, [], "markdown"),
  tables,
  controls,
  pasteURLAsLink,
  pasteAsMarkdown,
  sourceView,
  drawn,
  lineDirections,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({
    spellcheck: "true",
    autocorrect: "on",
    autocapitalize: "sentences",
  }),
  proseTheme,
];

export const mount = mountWith.bind(null, prose);
