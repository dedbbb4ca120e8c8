// Asks the server for HTML, and keeps it so that nothing is asked for again when it scrolls back into view.
import { StateEffect, StateField } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

/** Gives the server's sanitised HTML for some markdown. */
export type Draw = (markdown: string) => Promise<string>;

interface Request {
  markdown: string;
  answer: (html: Promise<string> | string) => void;
}

const MOST_KEPT = 1000;
/** Formulas and citations, of which a page has many. */
const SMALL = /^[$\\[]/;

export class Drawings {
  readonly #draw: Draw;
  readonly #known = new Map<string, Promise<string> | string>();
  #small: Request[] = [];

  constructor(draw: Draw) {
    this.#draw = draw;
  }

  /** What is already here comes at once. */
  get(markdown: string): Promise<string> | string {
    const known = this.#known.get(markdown);
    if (known !== undefined) return known;
    if (this.#known.size >= MOST_KEPT) this.#known.delete(this.#known.keys().next().value!);
    const asked = SMALL.test(markdown) ? this.#withOthers(markdown) : this.#draw(markdown);
    this.#known.set(markdown, asked);
    asked.then(
      (html) => this.#known.set(markdown, html),
      () => this.#known.delete(markdown),
    );
    return asked;
  }

  #withOthers(markdown: string): Promise<string> {
    if (!this.#small.length) setTimeout(() => void this.#drawSmall());
    return new Promise((answer) => this.#small.push({ markdown, answer }));
  }

  async #drawSmall(): Promise<void> {
    const requests = this.#small;
    this.#small = [];
    const together = this.#draw(requests.map(({ markdown }) => markdown).join("\n\n***\n\n"));
    const parts = (await together.catch(() => undefined))?.split("<hr>");
    // A broken formula can run into the next one. Then each is asked for alone.
    requests.forEach(({ markdown, answer }, nth) => answer(!parts ? together : parts.length === requests.length ? parts[nth]! : this.#draw(markdown)));
  }
}

const setDrawings = StateEffect.define<Drawings>();

export const drawings = StateField.define<Drawings | undefined>({
  create: () => undefined,
  update: (current, { effects }) => effects.find((effect) => effect.is(setDrawings))?.value ?? current,
});

export function drawEmbeds(view: EditorView, draw: Draw): void {
  view.dispatch({ effects: setDrawings.of(new Drawings(draw)) });
}
