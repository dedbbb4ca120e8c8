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
  ".cm-content ::selection": { backgroundColor: "var(--accent-soft)" },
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
    ".cm-scroller": { fontFamily: "var(--font-sans)", fontSize: "15px", lineHeight: "1.65" },
    // Padding makes the column, so that a click beside the text still lands in the editor.
    ".cm-content": { padding: "2rem max(1.25rem, (100% - 46rem) / 2) 6rem" },
    ".cm-line": { padding: "0" },
  }),
];

export const codeTheme = EditorView.theme({
  ".cm-scroller": { fontFamily: "var(--font-mono)", fontSize: "13px", lineHeight: "1.6" },
  ".cm-content": { padding: "0.75rem 0" },
  ".cm-line": { padding: "0 0.75rem" },
  ".cm-gutters": { color: "var(--text-muted)", backgroundColor: "var(--surface-sunken)" },
  ".cm-gutters.cm-gutters-before": { borderRight: "1px solid var(--border)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 0.5rem 0 0.75rem" },
});
