// How the editor looks. Colours and fonts are the app's CSS variables, so both themes follow.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const baseTheme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", backgroundColor: "var(--surface)" },
  // The caret shows focus; a ring around a whole pane would only be noise.
  "&.cm-focused, .cm-content:focus-visible": { outline: "none" },
  ".cm-scroller": { overflow: "auto" },
  ".cm-content": { caretColor: "var(--accent)" },
  ".cm-content ::selection": { backgroundColor: "var(--selection)" },
  ".cm-placeholder": { color: "var(--text-muted)" },
});

const markdownStyle = HighlightStyle.define([
  { tag: tags.heading1, fontSize: "1.6em", fontWeight: "650" },
  { tag: tags.heading2, fontSize: "1.3em", fontWeight: "650" },
  { tag: tags.heading3, fontSize: "1.1em", fontWeight: "650" },
  { tag: [tags.heading, tags.strong], fontWeight: "650" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.link, tags.url], color: "var(--accent)" },
  {
    tag: tags.monospace,
    fontFamily: "var(--font-mono)",
    fontSize: "0.9em",
    backgroundColor: "var(--surface-sunken)",
    borderRadius: "3px",
  },
  {
    tag: [tags.processingInstruction, tags.contentSeparator, tags.labelName, tags.quote],
    color: "var(--text-muted)",
  },
]);

export const proseTheme = [
  syntaxHighlighting(markdownStyle),
  EditorView.theme({
    ".cm-scroller": {
      fontFamily: "var(--font-sans)",
      fontSize: "var(--text-lg)",
      // Markup such as `-->` must look as it was typed.
      fontVariantLigatures: "none",
      lineHeight: "1.65",
    },
    // Padding makes the column, so that a click beside the text still lands in the editor.
    ".cm-content": { padding: "var(--document-padding)" },
    ".cm-line": { padding: "0" },
  }),
];

export const codeTheme = EditorView.theme({
  ".cm-scroller": { fontFamily: "var(--font-mono)", fontSize: "var(--text-code)", lineHeight: "1.6" },
  ".cm-content": { padding: "0.75rem 0" },
  // The text sits where a read-only listing has it, so that Edit does not move it.
  ".cm-line": { padding: "0 1rem 0 0" },
  ".cm-gutters": { color: "var(--code-comment)", backgroundColor: "var(--surface)" },
  ".cm-gutters.cm-gutters-before": { border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "7.5ch", padding: "0 2.5ch 0 0" },
});
