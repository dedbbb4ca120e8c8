// Shows where other people's cursors are, with their names.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { clamp } from "./spans";

interface Cursor {
  id: string;
  name: string;
  colour: number;
  /** Without them it stays where the editor has carried it. */
  ends: { anchor: number; head: number } | null;
}

const setAll = StateEffect.define<Cursor[]>();

const field = StateField.define<Cursor[]>({
  create: () => [],
  update(current, { changes, effects, newDoc }) {
    const carry = (cursor: Cursor): Cursor => ({
      ...cursor,
      ends: cursor.ends && { anchor: changes.mapPos(cursor.ends.anchor), head: changes.mapPos(cursor.ends.head) },
    });
    const carried = changes.empty || current.length === 0 ? current : current.map(carry);
    const placed = (cursor: Cursor): Cursor => {
      const ends = cursor.ends ?? carried.find(({ id }) => id === cursor.id)?.ends;
      return { ...cursor, ends: ends ? { anchor: clamp(ends.anchor, newDoc.length), head: clamp(ends.head, newDoc.length) } : null };
    };
    return effects.find((effect) => effect.is(setAll))?.value.map(placed) ?? carried;
  },
});

function decorate(all: Cursor[]): DecorationSet {
  const ranges = all.flatMap(({ name, colour, ends }) => {
    if (!ends) return [];
    const [from, to] = [Math.min(ends.anchor, ends.head), Math.max(ends.anchor, ends.head)];
    const selection = Decoration.mark({ class: "cm-their-selection", attributes: { "data-colour": String(colour) } });
    return [Decoration.widget({ widget: new Flag(name, colour), side: 1 }).range(ends.head), ...(from < to ? [selection.range(from, to)] : [])];
  });
  return Decoration.set(ranges, true);
}

class Flag extends WidgetType {
  constructor(
    readonly name: string,
    readonly colour: number,
  ) {
    super();
  }

  override eq(other: Flag): boolean {
    return other.name === this.name && other.colour === this.colour;
  }

  // The stylesheet writes the name, so that it is no part of the text for copying, spelling or a screen reader.
  toDOM(): HTMLElement {
    const flag = Object.assign(document.createElement("span"), { className: "cm-their-cursor", ariaHidden: "true" });
    Object.assign(flag.dataset, { name: this.name, colour: this.colour });
    return flag;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

export const cursors: Extension = [field, EditorView.decorations.compute([field], (state) => decorate(state.field(field)))];

export function setCursors(view: EditorView, json: string): void {
  const given = JSON.parse(json) as Cursor[];
  if (given.length > 0 || view.state.field(field).length > 0) view.dispatch({ effects: setAll.of(given) });
}
