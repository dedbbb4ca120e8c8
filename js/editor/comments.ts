// Marks the passages of open comments. A suggestion is drawn as the model's changes are, with its buttons.
import { type ChangeDesc, type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { type Command, Decoration, type DecorationSet, EditorView, keymap, WidgetType } from "@codemirror/view";
import { accessOf } from "./access";
import { linkAround } from "./link-around";
import { buttonPair } from "./review";
import { clamp, type Span } from "./spans";
import { type CommentAction, surroundings } from "./surroundings";

interface Change extends Span {
  insert: string;
}

interface Passage extends Span {
  /** 0 for the comment that is being written. */
  id: number;
  isActive: boolean;
  suggestion?: { id: number; changes: Change[] } | null;
}

const setPassages = StateEffect.define<(Omit<Passage, keyof Span> & Partial<Span>)[]>();
const removed = Decoration.mark({ tagName: "del", class: "cm-agent-removed" });

const passages = StateField.define<Passage[]>({
  create: () => [],
  update(current, { changes, effects, newDoc }) {
    const carried = changes.empty || current.length === 0 ? current : current.map((passage) => carry(passage, changes));
    const given = effects.find((effect) => effect.is(setPassages))?.value;
    if (!given) return carried;
    // One that comes without a place stays where it has been carried.
    return given.map((passage) => {
      const { from = 0, to = 0 } = passage.from === undefined ? (carried.find(({ id }) => id === passage.id) ?? {}) : passage;
      return { ...passage, from: clamp(from, newDoc.length), to: clamp(to, newDoc.length) };
    });
  },
});

function carry(passage: Passage, changes: ChangeDesc): Passage {
  const from = changes.mapPos(passage.from, 1);
  const to = Math.max(from, changes.mapPos(passage.to, -1));
  const shift = (change: Change) => ({ ...change, from: change.from + from - passage.from, to: change.to + from - passage.from });
  const { suggestion } = passage;
  const isWhole = to - from === passage.to - passage.from;
  return { ...passage, from, to, suggestion: suggestion && isWhole ? { ...suggestion, changes: suggestion.changes.map(shift) } : null };
}

function decorate(state: EditorState): DecorationSet {
  const ranges = state.field(passages).flatMap(({ id, from, to, isActive, suggestion }) => {
    if (from >= to) return [];
    const classes = ["cm-comment", isActive && "cm-comment-active", suggestion && "cm-suggested"].filter(Boolean).join(" ");
    const marks = [Decoration.mark({ class: classes, attributes: { "data-comment": String(id) } }).range(from, to)];
    const changes = suggestion?.changes.filter((change) => change.to <= state.doc.length) ?? [];
    for (const change of changes) {
      if (change.from < change.to) marks.push(removed.range(change.from, change.to));
      if (change.insert) marks.push(Decoration.widget({ widget: new Added(change.insert, id), side: -2 }).range(change.to));
    }
    const end = changes.at(-1)?.to;
    if (suggestion && end !== undefined && accessOf(state).canEdit) {
      marks.push(Decoration.widget({ widget: new Decision(suggestion.id), side: -1 }).range(linkAround(state, end)?.to ?? end));
    }
    return marks;
  });
  return Decoration.set(ranges, true);
}

function tell(view: EditorView, action: CommentAction, id = 0): void {
  view.state.facet(surroundings).onComment?.(action, id);
}

class Added extends WidgetType {
  constructor(
    readonly text: string,
    readonly comment: number,
  ) {
    super();
  }

  override eq(other: Added): boolean {
    return other.text === this.text && other.comment === this.comment;
  }

  toDOM(): HTMLElement {
    const added = Object.assign(document.createElement("ins"), { className: "cm-agent-added", textContent: this.text.replace(/\r?\n+/g, " ↵ ") });
    added.dataset.comment = String(this.comment);
    return added;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

class Decision extends WidgetType {
  constructor(readonly id: number) {
    super();
  }

  override eq(other: Decision): boolean {
    return other.id === this.id;
  }

  toDOM(view: EditorView): HTMLElement {
    return buttonPair(view, ["Accept", "Reject"], "suggestion", (isFirst) => tell(view, isFirst ? "accept" : "reject", this.id));
  }
}

export const beginComment =
  (action: "comment" | "suggest"): Command =>
  (view) => {
    if (view.state.selection.main.empty || !accessOf(view.state).canComment) return false;
    tell(view, action);
    return true;
  };

const marks = StateField.define<DecorationSet>({
  create: decorate,
  update(current, { startState, state }) {
    return state.field(passages) === startState.field(passages) && accessOf(state) === accessOf(startState) ? current : decorate(state);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const comments: Extension = [
  passages,
  marks,
  keymap.of([{ key: "Mod-Alt-m", run: beginComment("comment") }]),
  EditorView.domEventHandlers({
    click({ target }, view) {
      const id = Number((target as Element).closest<HTMLElement>("[data-comment]")?.dataset.comment);
      if (id && view.state.selection.main.empty) tell(view, "open", id);
    },
  }),
];

export function setComments(view: EditorView, json: string): void {
  view.dispatch({ effects: setPassages.of(JSON.parse(json) as Passage[]) });
}
