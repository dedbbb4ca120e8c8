// Draws a chart or a table under each line that embeds one, and inserts such lines.
import { isolateHistory } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

/** Gives the server's HTML for one line. */
export type Draw = (line: string) => Promise<string>;

const EMBED = /^\s*!\[.*\]\(artifact:(\d+(?:@\d+)?)\)\s*$/;
const VERBATIM = ["FencedCode", "CodeBlock", "HTMLBlock", "CommentBlock"];
/** Typing in an embed's own line is waited out. */
const PAUSE = 200;
const USUAL_HEIGHT = 400;

/** What one `draw` has given, so that a line is not asked for again when it scrolls back into view. */
interface Drawings {
  draw: Draw;
  known: Map<string, string>;
}

const setDrawings = StateEffect.define<Drawings>();
const shown = new WeakMap<HTMLElement, { embed: Embed; html?: string }>();

class Embed extends WidgetType {
  constructor(
    readonly line: string,
    readonly target: string,
    readonly drawings: Drawings,
  ) {
    super();
  }

  override eq(other: Embed): boolean {
    return other.line === this.line && other.drawings === this.drawings;
  }

  override get estimatedHeight(): number {
    return USUAL_HEIGHT;
  }

  toDOM(view: EditorView): HTMLElement {
    const element = document.createElement("div");
    element.className = "prose cm-embed";
    shown.set(element, { embed: this });
    void this.fill(element, view);
    return element;
  }

  // The old drawing stays until the new one is there.
  override updateDOM(element: HTMLElement, view: EditorView): boolean {
    const old = shown.get(element);
    if (old?.embed.target !== this.target) return false;
    const pause = old.embed.line === this.line ? 0 : PAUSE;
    old.embed = this;
    setTimeout(() => old.embed === this && void this.fill(element, view), pause);
    return true;
  }

  private async fill(element: HTMLElement, view: EditorView): Promise<void> {
    const { draw, known } = this.drawings;
    const html = known.get(this.line) ?? (await draw(this.line).catch(() => undefined));
    if (html !== undefined) known.set(this.line, html);
    const now = shown.get(element);
    if (now?.embed !== this) return;
    if (html === undefined && now.html === undefined) element.textContent = "This could not be drawn.";
    // The same HTML is left alone, with the series that were switched off in it.
    if (html !== undefined && html !== now.html) show(element, (now.html = html));
    view.requestMeasure();
  }
}

/** In the editor the name is on the line above, and its button would open nothing. */
function show(element: HTMLElement, html: string): void {
  element.innerHTML = html;
  const caption = element.querySelector("figcaption");
  caption?.querySelector("button")?.remove();
  if (!caption?.textContent.trim()) caption?.remove();
}

export function isVerbatim(state: EditorState, at: number): boolean {
  for (let node = syntaxTree(state).resolveInner(at, -1); node.parent; node = node.parent) {
    if (VERBATIM.includes(node.name) || node.name === "InlineCode") return true;
  }
  return false;
}

function decorate(state: EditorState, drawings: Drawings): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  let end = -1;
  for (const line of state.doc.iterLines()) {
    end += line.length + 1;
    const target = EMBED.exec(line)?.[1];
    if (!target || isVerbatim(state, end)) continue;
    ranges.push(Decoration.widget({ widget: new Embed(line.trim(), target, drawings), block: true, side: 1 }).range(end));
  }
  return Decoration.set(ranges);
}

// A field, because a view plugin may not add blocks.
export const embeds = StateField.define<{ drawings?: Drawings; widgets: DecorationSet }>({
  create: () => ({ widgets: Decoration.none }),
  update(current, { effects, docChanged, state, startState }) {
    const drawings = effects.find((effect) => effect.is(setDrawings))?.value ?? current.drawings;
    const isStale = drawings !== current.drawings || docChanged || syntaxTree(state) !== syntaxTree(startState);
    return drawings && isStale ? { drawings, widgets: decorate(state, drawings) } : current;
  },
  provide: (field) => EditorView.decorations.from(field, ({ widgets }) => widgets),
});

export function drawEmbeds(view: EditorView, draw: Draw): void {
  view.dispatch({ effects: setDrawings.of({ draw, known: new Map() }) });
}

/** The end of the outermost block at the cursor, so that no list, table or fence is split. */
function blockEnd(state: EditorState): number {
  const line = state.doc.lineAt(state.selection.main.head);
  const block = syntaxTree(state).topNode.childBefore(line.to);
  return state.doc.lineAt(Math.max(line.to, block?.to ?? 0)).to;
}

export function insertBlock(view: EditorView, text: string): void {
  const { doc } = view.state;
  const from = blockEnd(view.state);
  const { number } = doc.lineAt(from);
  const hasText = (nth: number) => nth >= 1 && nth <= doc.lines && doc.line(nth).text.trim() !== "";
  const lead = hasText(number) ? "\n\n" : hasText(number - 1) ? "\n" : "";
  const tail = number === doc.lines ? "\n\n" : hasText(number + 1) ? "\n" : "";
  const insert = lead + text + tail;
  view.dispatch({
    changes: { from, insert },
    // On the empty line under it, where typing cannot break it.
    selection: { anchor: from + insert.length + (tail ? 0 : 1) },
    annotations: isolateHistory.of("full"),
    userEvent: "input",
    scrollIntoView: true,
  });
  view.focus();
}
