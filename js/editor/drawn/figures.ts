// A figure's line is its caption. Its marks never show, so the cursor and the user's edits are kept off them.
import { EditorSelection, EditorState, type Extension, Prec, type Transaction, type TransactionSpec } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { sourceView } from "../source-view";
import type { Span } from "../spans";
import { captionOf, type Landmark, landmarks } from "./landmarks";
import { type PlainEdit, plainEdit } from "./plain-edit";

export function figureAt(state: EditorState, at: number): Landmark | undefined {
  if (at < 0 || at > state.doc.length || state.field(sourceView)) return undefined;
  const { from, text } = state.doc.lineAt(at);
  const block = state.field(landmarks).blocks.get(from + text.search(/\S|$/));
  return block?.kind === "figure" ? block : undefined;
}

export function escapesIn(figure: Landmark): Span[] {
  const { from } = captionOf(figure);
  return [...figure.text.matchAll(/\\[!-/:-@[-`{-~]/g)].map(({ index }) => ({ from: from + index, to: from + index + 2 }));
}

/** How many line ends there are in a row, before and after it. More than two count as three. */
function breaksAround(state: EditorState, { from, to }: Span): { before: number; after: number } {
  return { before: /\n*$/.exec(state.sliceDoc(Math.max(0, from - 3), from))![0].length, after: /^\n*/.exec(state.sliceDoc(to, to + 3))![0].length };
}

export function removal(state: EditorState, figure: Landmark): TransactionSpec {
  const { from } = state.doc.lineAt(figure.from);
  const to = figure.to + Math.min(breaksAround(state, figure).after, 2);
  return { changes: { from, to }, selection: { anchor: from }, userEvent: "delete.figure" };
}

function keepCursorInCaption(transaction: Transaction): TransactionSpec | undefined {
  const { startState: state, newSelection } = transaction;
  const { from, to, head, empty } = newSelection.main;
  const figure = figureAt(state, from);
  if (!figure) return undefined;
  const caption = captionOf(figure);
  const isPointer = transaction.isUserEvent("select.pointer");
  const isWholeLine = from <= figure.from && (to === figure.to || to === figure.to + 1);
  // Three clicks mean the caption's words, and not the picture.
  if (!empty) return isPointer && isWholeLine ? { selection: { anchor: caption.from, head: caption.to } } : undefined;
  if (head >= caption.from && head <= caption.to) return undefined;
  const [old, line] = [state.selection.main.head, state.doc.lineAt(head)];
  const isStep = head > figure.from && head < figure.to && !isPointer;
  if (isStep && old === caption.from && head < old && line.from > 0) return { selection: { anchor: line.from - 1 } };
  if (isStep && old === caption.to && head > old && line.to < state.doc.length) return { selection: { anchor: line.to + 1 } };
  return { selection: head < caption.from ? EditorSelection.cursor(caption.from, 1) : EditorSelection.cursor(caption.to, -1) };
}

/** What an edit may take only with the whole figure: its marks, and the line ends that keep it a paragraph. */
function guardedParts(state: EditorState, figure: Landmark): Span[] {
  const [caption, { before, after }] = [captionOf(figure), breaksAround(state, figure)];
  const needed = (count: number) => (count > 2 && state.selection.main.empty ? 0 : Math.min(count, 2));
  return [
    { from: figure.from - (before === figure.from ? 0 : needed(before)), to: caption.from },
    { from: caption.to, to: figure.to + needed(after) },
  ];
}

function guardedEdit(state: EditorState, edit: PlainEdit): TransactionSpec | undefined {
  const { userEvent } = edit;
  const near = new Set([edit.from, edit.from - 1, edit.to, edit.to + 1].map((at) => figureAt(state, at)));
  const figures = [...near].filter((figure) => figure !== undefined).filter(({ from, to }) => edit.from > from || edit.to < to);
  const isHit = ({ from, to }: Span) => from < edit.to && to > edit.from;
  const kept = figures.flatMap((figure) => guardedParts(state, figure)).filter(isHit).sort((a, b) => a.from - b.from);

  const removed: Span[] = [];
  let from = edit.from;
  for (const part of [...kept, { from: edit.to, to: edit.to }]) {
    if (from < part.from) removed.push({ from, to: part.from });
    from = Math.max(from, part.to);
  }
  const hit = figures.find((figure) => guardedParts(state, figure).some(isHit));
  if (hit && !removed.length && !edit.insert) {
    const isInEmptyCaption = !hit.text && state.selection.main.head === captionOf(hit).from;
    return isInEmptyCaption ? removal(state, hit) : { selection: { anchor: hit.from, head: hit.to } };
  }

  const joined = !hit && !edit.insert && figures.find(({ to }) => to === edit.from);
  if (joined) return { changes: edit, selection: { anchor: captionOf(joined).to }, userEvent, scrollIntoView: true };

  const at = removed[0]?.from ?? edit.from;
  const { lead, text, tail } = fitted(state, figures, at, edit.insert);
  if (!hit && lead + text + tail === edit.insert) return undefined;
  const changes = [{ from: at, insert: lead + text + tail }, ...removed];
  return { changes, selection: { anchor: at + lead.length + text.length }, userEvent, scrollIntoView: true };
}

/** In a caption, text is taken literally. Beside a figure, it gets a paragraph of its own. */
function fitted(state: EditorState, figures: Landmark[], at: number, text: string): { lead: string; text: string; tail: string } {
  if (figures.some((figure) => figure.from < at && at < figure.to)) {
    return { lead: "", text: text.replace(/\s*\n\s*/g, " ").replace(/[\\[\]`<]/g, "\\$&"), tail: "" };
  }
  const missing = (distances: number[]) => (text.trim() ? "\n".repeat(2 - Math.min(2, ...distances.filter((distance) => distance >= 0))) : "");
  const lead = missing(figures.map(({ to }) => at - to));
  const tail = missing(figures.map(({ from }) => from - at));
  if (state.doc.lineAt(at).length) return { lead: lead.length > 1 ? lead : "", text, tail: tail.length > 1 ? tail : "" };
  const parting = (side: number) => ((lead || tail) && at + side >= 0 && at + side <= state.doc.length && state.doc.lineAt(at + side).length ? "\n" : "");
  return { lead: parting(-1), text, tail: parting(1) };
}

/** Bold around a figure, or a heading's mark before it, would make it a part of a line. */
function withoutFormatting({ startState: state, changes: given }: Transaction): TransactionSpec | undefined {
  const changes: (Span & { insert: string })[] = [];
  let isSpared = false;
  given.iterChanges((from, to, _from, _to, text) => {
    const figure = text.lines === 1 && figureAt(state, from);
    if (figure && (from <= figure.from || from >= figure.to)) isSpared = true;
    else changes.push({ from, to, insert: text.toString() });
  }, true);
  return isSpared ? { changes, userEvent: "input.format" } : undefined;
}

function guard(transaction: Transaction): Transaction | readonly TransactionSpec[] {
  if (!transaction.docChanged) {
    const moved = transaction.isUserEvent("select") && keepCursorInCaption(transaction);
    return moved ? [transaction, moved] : transaction;
  }
  const edit = plainEdit(transaction);
  const guarded = edit ? guardedEdit(transaction.startState, edit) : transaction.isUserEvent("input.format") && withoutFormatting(transaction);
  return guarded ? [guarded] : transaction;
}

/** Enter starts a paragraph under the figure, or above it from the start of its caption. */
function leaveCaption(view: EditorView): boolean {
  const { state } = view;
  const { from, to } = state.selection.main;
  const figure = figureAt(state, from);
  if (!figure || to > figure.to) return false;
  const line = state.doc.lineAt(from);
  const isAbove = figure.text !== "" && to <= captionOf(figure).from;
  const { after } = breaksAround(state, line);
  const hasRoom = !isAbove && (after > 2 || (after === 2 && line.to + 2 === state.doc.length));
  view.dispatch({
    changes: hasRoom ? [] : { from: isAbove ? line.from : line.to, insert: "\n\n" },
    selection: { anchor: isAbove ? line.from : line.to + 2 },
    userEvent: "input",
    scrollIntoView: true,
  });
  return true;
}

const whole = Decoration.mark({});

export const figureEditing: Extension = [
  EditorState.transactionFilter.of(guard),
  Prec.highest(keymap.of([{ key: "Enter", run: leaveCaption, shift: leaveCaption }])),
  // Half of an escape would break the figure.
  EditorView.atomicRanges.of(({ state }) => {
    const figure = figureAt(state, state.selection.main.head);
    return Decoration.set(figure ? escapesIn(figure).map(({ from, to }) => whole.range(from, to)) : []);
  }),
];
