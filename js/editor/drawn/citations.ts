// A citation: its words as a link, and in place of its target a mark that says how the server's check came out.
import { syntaxTree } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { linkAround } from "../link-around";
import type { Span } from "../spans";
import { surroundings } from "../surroundings";
import { Drawing } from "./drawing";
import { drawings } from "./drawings";
import { labelKey, landmarks } from "./landmarks";
import type { Sketch } from "./sketch";
import type { SyntaxNode } from "./syntax";

const LAST_WORD = /\S{0,16}$/u;
const PUNCTUATION = /^[.,;:!?)”’»…。，、；：！？）]*/;
const ENDS_IN_A_QUOTATION = /["”“»«」’'][^\p{L}\p{N}]{0,12}(\([^)]{0,80})?$/u;
const LONGEST_QUOTATION = 4000;

export function citation(sketch: Sketch, node: SyntaxNode, address: string): void {
  const [opening, closing, parenthesis] = node.getChildren("LinkMark") as [SyntaxNode, SyntaxNode, SyntaxNode?];
  const ending = { from: closing.from, to: node.to };
  const words = { from: opening.to, to: closing.from };
  const quote = parenthesis ? sketch.text(node.getChild("LinkTitle")) : definedQuote(sketch, node, words);
  const markdown = withQuotation(sketch, node, words, `(<${address}> ${quote})`);
  const mark = new Drawing({ place: "inline", markdown, drawings: sketch.state.field(drawings), alt: "…", isMark: true });
  if (!sketch.markLink({ opening, ending }, mark)) return sketch.style(words, "cm-citation", "span");

  // The last word, the mark and the punctuation after it stay on one line.
  const lastWord = words.to - LAST_WORD.exec(sketch.text(words))![0].length;
  const punctuation = PUNCTUATION.exec(sketch.text({ from: node.to, to: node.to + 3 }))![0];
  sketch.keepOnOneLine({ from: lastWord, to: node.to + punctuation.length });
  sketch.style({ from: words.from, to: lastWord }, "cm-citation", "span");
  sketch.style({ from: lastWord, to: words.to }, "cm-citation", "span");
}

/** The link with its words and the text around it, where they may hold a quotation, which the server checks too. Otherwise neither. */
function withQuotation(sketch: Sketch, node: SyntaxNode, words: Span, target: string): string {
  const [paragraph, block] = [node.parent, node.parent?.parent];
  const [before, label] = [textBefore(sketch, paragraph?.from ?? 0, node.from), textBefore(sketch, words.from, words.to)];
  const link = `${before}[${label}]${target}${/^ \p{Ll}/u.exec(sketch.text({ from: node.to, to: node.to + 2 }))?.[0] ?? ""}`;
  if (block?.name === "Blockquote") {
    // The name of its author may be a paragraph of its own.
    const above = /^[—–]/.test(before) ? block.getChildren("Paragraph").filter((other) => other.to < paragraph!.from).at(-1) : undefined;
    return `${above ? `> ${textBefore(sketch, above.from, above.to)}\n>\n` : ""}> ${link}`;
  }
  const atMarks = block?.name === "Footnote" ? quotationsAtMarks(sketch, block) : "";
  if (atMarks) return `${atMarks}[^own]: \\- ${link}`;
  // The first sign keeps a heading's or a list's own mark from making it a block.
  return ENDS_IN_A_QUOTATION.test(before) || ENDS_IN_A_QUOTATION.test(label) ? `\\- ${link}` : `[]${target}`;
}

function textBefore(sketch: Sketch, from: number, to: number): string {
  return sketch.text({ from: Math.max(from, to - LONGEST_QUOTATION), to }).replace(/\n[\s>]*/g, " ");
}

/** A footnote's only citation answers for the quotations before that footnote's marks. */
function quotationsAtMarks(sketch: Sketch, footnote: SyntaxNode): string {
  if (sketch.text(footnote).split("](source:").length !== 2) return "";
  const label = labelKey(sketch.text(footnote.getChild("FootnoteMark")));
  const marks = sketch.state.field(landmarks).all.filter(({ kind, key }) => kind === "reference" && key === label);
  const before = marks.map(({ from }) => textBefore(sketch, syntaxTree(sketch.state).resolveInner(from, 1).parent?.from ?? from, from));
  return before.filter((text) => ENDS_IN_A_QUOTATION.test(text)).map((text) => `\\- ${text}[^own]\n\n`).join("");
}

/** Of `[words][label]`, whose target is defined elsewhere. */
function definedQuote(sketch: Sketch, node: SyntaxNode, words: Span): string {
  const label = labelKey(sketch.text(node.getChild("LinkLabel"))) || labelKey(sketch.text(words));
  const definitions = syntaxTree(sketch.state).topNode.getChildren("LinkReference");
  return sketch.text(definitions.find((definition) => labelKey(sketch.text(definition.getChild("LinkLabel"))) === label)?.getChild("LinkTitle"));
}

/** Opens the one whose words or mark are at this place. */
function openAt(view: EditorView, at: number): boolean {
  const links = ([-1, 1] as const).flatMap((side) => linkAround(view.state, at, side) ?? []);
  const marks = [...view.contentDOM.querySelectorAll<HTMLElement>("[data-citation]")];
  const json = marks.find((mark) => links.some(({ from, to }) => from < view.posAtDOM(mark) && view.posAtDOM(mark) <= to))?.dataset.citation;
  if (json) view.state.facet(surroundings).onCite?.(json);
  return json !== undefined;
}

export const openCitations = [
  // A finger on the words is for typing, since the source would take the whole screen.
  EditorView.domEventObservers({
    click(event, view) {
      const words = (event.target as Element).closest(".cm-citation");
      if (words && view.state.selection.main.empty && matchMedia("(pointer: fine)").matches) openAt(view, view.posAtDOM(words) + 1);
    },
  }),
  Prec.high(keymap.of([{ key: "Alt-Enter", run: (view) => openAt(view, view.state.selection.main.head) }])),
];
