// The editor for markdown.
import { deleteMarkupBackward, insertNewlineContinueMarkupCommand, markdownLanguage, pasteURLAsLink } from "@codemirror/lang-markdown";
import { Language } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { MarkdownParser } from "@lezer/markdown";
import { formatKeymap } from "./commands";
import { lineDirections } from "./direction";
import { mountWith } from "./editor";
import { proseTheme } from "./theme";
import { drawn } from "./drawn";
import { sourceView } from "./source-view";
import { pasteAsMarkdown } from "./paste";

// Every key parses its whole paragraph again, so a pasted log with no blank lines is cut into several.
const LONGEST_PARAGRAPH = 20_000;
const parser = (markdownLanguage.parser as MarkdownParser).configure({
  parseBlock: [{ name: "LongParagraph", endLeaf: (_, __, leaf) => leaf.content.length > LONGEST_PARAGRAPH }],
});

// Put together by hand because `markdown()` brings the HTML, CSS and JavaScript parsers with it.
const prose: Extension = [
  new Language(markdownLanguage.data, parser, [], "markdown"),
  Prec.high(
    keymap.of([
      // Enter on an empty item always leaves the list, as it does in a word processor.
      { key: "Enter", run: insertNewlineContinueMarkupCommand({ nonTightLists: false }) },
      { key: "Backspace", run: deleteMarkupBackward },
    ]),
  ),
  Prec.high(formatKeymap),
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
