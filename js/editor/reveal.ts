// Goes to a place in the text, and stays there while the charts around it are drawn.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { clamp } from "./spans";

type Alignment = "start" | "center" | "nearest";

/** As long as the animation of `.cm-revealed`. */
const MARKED_FOR = 2500;
const HELD_FOR = 4000;
const MARGIN = 16;

const mark = Decoration.mark({ class: "cm-revealed" });
const setMarks = StateEffect.define<DecorationSet>();

export const revealed = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const scrollTo = (at: number, y: Alignment) => EditorView.scrollIntoView(at, { y, yMargin: MARGIN });

class Visit {
  fading?: number;
  #held?: { at: number; y: Alignment; until: number };
  #frame = 0;
  readonly #life = new AbortController();

  constructor(readonly view: EditorView) {
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      view.dom.addEventListener(type, () => (this.#held = undefined), { capture: true, passive: true, signal: this.#life.signal });
    }
  }

  hold(at: number, y: Alignment): void {
    this.#held = { at, y, until: performance.now() + HELD_FOR };
  }

  update({ transactions, state, startState, changes, heightChanged, viewportMoved }: ViewUpdate): void {
    const isJump = viewportMoved && changes.empty && !state.selection.eq(startState.selection) && transactions.some((move) => move.scrollIntoView);
    if (isJump) this.hold(state.selection.main.head, "nearest");
    if (!this.#held || performance.now() > this.#held.until) return void (this.#held = undefined);
    this.#held.at = changes.mapPos(this.#held.at);
    if (!heightChanged) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#held && this.view.dispatch({ effects: scrollTo(this.#held.at, this.#held.y) }));
  }

  destroy(): void {
    this.#life.abort();
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.fading);
  }
}

const visits = ViewPlugin.fromClass(Visit);

export const revealing: Extension = [revealed, visits];

export function reveal(view: EditorView, start: number, end: number): void {
  const { doc } = view.state;
  const [from, to] = [clamp(start, doc.length), clamp(end, doc.length)];
  // What was removed has no words left, so its line stands for it.
  const span = from < to ? { from, to } : doc.lineAt(from);
  const marks = Decoration.set(span.from < span.to ? mark.range(span.from, span.to) : []);
  view.dispatch({ effects: [setMarks.of(marks), scrollTo(from, "center")] });
  const visit = view.plugin(visits);
  if (!visit) return;
  visit.hold(from, "center");
  clearTimeout(visit.fading);
  visit.fading = setTimeout(() => view.dispatch({ effects: setMarks.of(Decoration.none) }), MARKED_FOR);
}

export function goTo(view: EditorView, offset: number): void {
  const anchor = clamp(offset, view.state.doc.length);
  const userEvent = view.state.doc.lineAt(anchor).from === anchor ? "select.line" : undefined;
  view.dispatch({ selection: { anchor }, effects: scrollTo(anchor, "start"), userEvent });
  view.plugin(visits)?.hold(anchor, "start");
  view.focus();
}
