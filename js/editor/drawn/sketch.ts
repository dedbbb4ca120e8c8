// Gathers the decorations of the text in view, and decides for each mark whether it is hidden.
import type { EditorState, Range } from "@codemirror/state";
import { Decoration, type WidgetType } from "@codemirror/view";
import { sourceView } from "../source-view";
import type { Span } from "../spans";
import { cursorOf } from "./cursor";
import { exposure } from "./exposed";

const hidden = Decoration.replace({});
const unbroken = Decoration.mark({ class: "cm-unbroken", inclusive: true });
const shownMark = Decoration.mark({ class: "cm-markup" });

/** The syntax before and after the words of a link that is drawn with a mark. */
export interface MarkedLink {
  opening: Span;
  ending: Span;
}

export class Sketch {
  readonly ranges: Range<Decoration>[] = [];
  readonly isSource: boolean;
  /** Where the cursor is, unless text is selected. */
  readonly caret: number;
  readonly #isExposed: (span: Span) => boolean;

  constructor(
    readonly state: EditorState,
    area: Span,
  ) {
    const cursor = cursorOf(state);
    this.isSource = state.field(sourceView);
    this.caret = cursor?.empty ? cursor.head : -1;
    this.#isExposed = exposure(state, area);
  }

  text(span: Span | null | undefined): string {
    return span ? this.state.sliceDoc(span.from, span.to) : "";
  }

  hasCaret({ from, to }: Span): boolean {
    return from <= this.caret && this.caret <= to;
  }

  style({ from, to }: Span, className: string, tagName?: string, attributes?: Record<string, string>): void {
    if (from < to) this.ranges.push(Decoration.mark({ class: className, tagName, attributes }).range(from, to));
  }

  keepOnOneLine({ from, to }: Span): void {
    this.ranges.push(unbroken.range(from, to));
  }

  /** Hides marks that belong together, or shows them all. It says whether they are hidden. */
  hide(marks: Span[], isShown: boolean, widget?: WidgetType): boolean {
    const isHidden = !isShown && this.canHide(marks);
    const decoration = !isHidden ? shownMark : widget ? Decoration.replace({ widget }) : hidden;
    for (const { from, to } of marks) if (from < to) this.ranges.push(decoration.range(from, to));
    return isHidden;
  }

  /** Draws `widget` in place of a link's ending, or after it while that must be shown. It says whether the syntax is hidden. */
  markLink(link: MarkedLink, widget: WidgetType): boolean {
    const { opening, ending } = link;
    if (this.canHide([ending])) {
      this.ranges.push(Decoration.replace({ link }).range(opening.from, opening.to), Decoration.replace({ link, widget }).range(ending.from, ending.to));
      return true;
    }
    this.hide([opening, ending], true);
    // Its side puts it before the buttons of a change.
    if (!this.isSource) this.ranges.push(Decoration.widget({ widget, side: -4 }).range(ending.to));
    return false;
  }

  canHide(marks: Span[]): boolean {
    // Only a block may take a line's end away.
    const mustShow = (mark: Span) => this.#isExposed(mark) || this.state.doc.lineAt(mark.from).to < mark.to;
    return !this.isSource && !marks.some(mustShow);
  }
}
