// Colours the fenced code in view as the server does, so that the page needs no parser for any language.
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Range } from "@codemirror/state";
import { Decoration, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Span } from "../spans";
import { drawings } from "./drawings";
import type { SyntaxNode } from "./syntax";

/** Typing and scrolling are waited out. */
const PAUSE = 250;
const LONGEST_CODE = 50_000;

/** `pieces` are where the code is in the document, between the margins of its list or quote. */
function marksOf(html: string, pieces: Span[]): Range<Decoration>[] {
  const code = new DOMParser().parseFromString(html, "text/html").querySelector("pre > code");
  if (!code) return [];
  const marks: Range<Decoration>[] = [];
  const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  const rest = pieces.map(({ from, to }) => ({ from, to })).reverse();
  while (texts.nextNode()) {
    const { length, parentElement } = texts.currentNode as Text;
    const className = parentElement?.closest("[class^=hl-]")?.className;
    for (let left = length, piece = rest.at(-1); left && piece; piece = rest.at(-1)) {
      const taken = Math.min(left, piece.to - piece.from);
      if (className && taken) marks.push(Decoration.mark({ class: className }).range(piece.from, piece.from + taken));
      left -= taken;
      piece.from += taken;
      if (piece.from === piece.to) rest.pop();
    }
  }
  return marks;
}

async function colour(state: EditorState, fence: SyntaxNode): Promise<Range<Decoration>[]> {
  const textOf = (span: Span | null) => (span ? state.sliceDoc(span.from, span.to) : "");
  const [mark, language, pieces] = [textOf(fence.firstChild), textOf(fence.getChild("CodeInfo")), fence.getChildren("CodeText")];
  if (!language || language === "mermaid" || fence.to - fence.from > LONGEST_CODE) return [];
  try {
    return marksOf((await state.field(drawings)?.get(`${mark}${language}\n${pieces.map(textOf).join("")}\n${mark}`)) ?? "", pieces);
  } catch {
    // It reads well enough without colours.
    return [];
  }
}

class Highlighting {
  decorations = Decoration.none;
  #timer?: number;

  constructor(readonly view: EditorView) {}

  update({ changes, viewportChanged, state, startState }: ViewUpdate): void {
    this.decorations = this.decorations.map(changes);
    const isSame = syntaxTree(state) === syntaxTree(startState) && state.field(drawings) === startState.field(drawings);
    if (isSame && !viewportChanged) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#refresh(), PAUSE);
  }

  destroy(): void {
    clearTimeout(this.#timer);
  }

  async #refresh(): Promise<void> {
    const [{ state, viewport }, timer] = [this.view, this.#timer];
    const fences: SyntaxNode[] = [];
    syntaxTree(state).iterate({ ...viewport, enter: ({ name, node }) => void (name === "FencedCode" && fences.push(node)) });
    const marks = (await Promise.all(fences.map((fence) => colour(state, fence)))).flat();
    if (timer !== this.#timer || this.view.compositionStarted || marks.length + this.decorations.size === 0) return;
    this.decorations = Decoration.set(marks, true);
    this.view.dispatch({});
  }
}

export const highlighting = ViewPlugin.fromClass(Highlighting, { decorations: (plugin) => plugin.decorations });
