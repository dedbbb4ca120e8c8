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

/** The rest is in `style/drawn.css`. */
export const proseTheme = EditorView.theme({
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
});

const codeStyle = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "var(--code-comment)" },
  { tag: [tags.string, tags.regexp], color: "var(--code-string)" },
  { tag: [tags.literal, tags.atom, tags.bool, tags.null, tags.attributeName], color: "var(--code-constant)" },
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: tags.tagName, color: "var(--code-tag)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--code-function)" },
  { tag: [tags.typeName, tags.className], color: "var(--code-type)" },
]);

export const codeTheme = [
  syntaxHighlighting(codeStyle),
  EditorView.theme({
    ".cm-scroller": { fontFamily: "var(--font-mono)", fontSize: "var(--text-code)", lineHeight: "1.6" },
    ".cm-content": { padding: "0.75rem 0" },
    // The text sits where a read-only listing has it, so that Edit does not move it.
    ".cm-line": { padding: "0 1rem 0 0" },
    ".cm-gutters": { color: "var(--code-comment)", backgroundColor: "var(--surface)" },
    ".cm-gutters.cm-gutters-before": { border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { minWidth: "8ch", padding: "0 2.5ch 0 0" },
  }),
];

const tint = (colour: string, percent: number) => `color-mix(in srgb, var(${colour}) ${percent}%, transparent)`;

export const marksTheme = EditorView.theme({
  ".cm-agent-added": { backgroundColor: tint("--success", 11), boxShadow: `0 1px ${tint("--success", 70)}` },
  ".cm-agent-removed": {
    marginInlineEnd: "0.15em",
    borderRadius: "3px",
    color: "var(--danger)",
    backgroundColor: "var(--danger-soft)",
  },
  // It stands at the end of the block above, and must not read as part of that.
  ".cm-own-line::before, .cm-agent-moved::before": { content: '"\\a"', whiteSpace: "pre" },
  ".cm-under-grid": { padding: "0.25rem 0.625rem", borderTop: "1px solid var(--border)" },
  ".cm-under-grid > ::before": { content: "none" },
  ".cm-agent-moved": { color: "var(--text-muted)", font: "italic 400 var(--text-sm) / 2.2 var(--font-sans)" },
  ".cm-conflict": { backgroundColor: tint("--warning", 14), boxShadow: `0 1px ${tint("--warning", 70)}` },
  ".cm-by-user": { backgroundColor: "var(--by-user)" },
  // The dots tell the authors apart without relying on colour.
  ".cm-by-agent": { backgroundColor: "var(--by-agent)", borderBottom: "1px dotted var(--accent)" },
  // Two tints on top of each other would leave links and marks too little contrast.
  ":is(.cm-by-user, .cm-by-agent) .cm-agent-added, .cm-agent-added :is(.cm-by-user, .cm-by-agent)": {
    backgroundColor: "transparent",
  },
  ".cm-review": {
    display: "inline-flex",
    direction: "ltr",
    // Taller buttons must not push the lines apart.
    margin: "-0.25rem 0.25rem",
    borderRadius: "var(--radius-sm)",
    outline: "1px solid var(--border-strong)",
    outlineOffset: "-1px",
    backgroundColor: "var(--surface-raised)",
    font: "500 var(--text-xs) / 1.5rem var(--font-sans)",
    whiteSpace: "nowrap",
    userSelect: "none",
  },
  ".cm-review button": { padding: "0 0.375rem", color: "var(--success)" },
  ".cm-review button + button": { borderLeft: "1px solid var(--border)", color: "var(--text-muted)" },
  ".cm-review button:hover": { backgroundColor: "var(--hover)" },
});

export const findTheme = EditorView.theme({
  ".cm-panels": { zIndex: "1", color: "var(--text)", backgroundColor: "var(--surface-chrome)" },
  ".cm-panels.cm-panels-top": { borderBottom: "1px solid var(--border)" },
  ".cm-panel.cm-search": {
    padding: "0.25rem 2.25rem 0.25rem 0.75rem",
    "& input, & button, & label": { margin: "0.1875rem 0.375rem 0.1875rem 0", verticalAlign: "middle" },
    "& .cm-textfield, & .cm-button": {
      height: "var(--control-small)",
      padding: "0 0.625rem",
      border: "1px solid var(--border-strong)",
      borderRadius: "var(--radius-sm)",
    },
    "& .cm-textfield": { width: "min(13rem, 45%)", background: "var(--surface)", fontSize: "var(--text-field)" },
    "& .cm-button": { background: "var(--surface-raised)", fontSize: "var(--text-xs)", fontWeight: "500" },
    "& .cm-button:hover, & [name=close]:hover": { background: "var(--hover)" },
    "& label": { display: "inline-flex", alignItems: "center", color: "var(--text-muted)", fontSize: "var(--text-xs)" },
    "& input[type=checkbox]": { margin: "0 0.25rem", accentColor: "var(--accent-fill)" },
    // Selecting every match needs multiple selections.
    "& [name=select]": { display: "none" },
    "& [name=close]": {
      top: "0.4375rem",
      right: "0.375rem",
      width: "var(--control-small)",
      height: "var(--control-small)",
      margin: "0",
      borderRadius: "var(--radius-sm)",
      color: "var(--text-muted)",
      fontSize: "1.125rem",
      textAlign: "center",
    },
  },
  ".cm-searchMatch": { backgroundColor: "light-dark(#fff1b8, #3d3519)", borderRadius: "2px" },
  ".cm-searchMatch-selected": { outline: "2px solid var(--warning)" },
});
