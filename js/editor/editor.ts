// The CodeMirror editor, behind the few methods that the Rust UI needs.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { forceParsing } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder, type ViewUpdate } from "@codemirror/view";
import { access, setAccess } from "./access";
import { comments, setComments } from "./comments";
import { cursors, setCursors } from "./cursors";
import { authors, setAuthors } from "./authors";
import { runCommand } from "./commands";
import { changesAsJson, isUserChange, selectionAsJson, update } from "./changes";
import { conflicts, setConflicts } from "./conflicts";
import { baseTheme, findTheme, marksTheme } from "./theme";
import { type Draw, drawEmbeds } from "./drawn/drawings";
import { insertBlock, insertWords } from "./embeds";
import { find } from "./find";
import { lastPlace } from "./place";
import { goTo, reveal, revealing } from "./reveal";
import { review, setChanges } from "./review";
import { showSource } from "./source-view";
import { type Surroundings, surroundings } from "./surroundings";
import { MISPLACES, misplacesCells } from "./tables/undoing";

export interface EditorOptions extends Surroundings {
  text: string;
  /** The text box's accessible name. */
  label: string;
  placeholder: string;
  /** That of code, which has line numbers. Without one the text is markdown. */
  language?: string;
  /** Called with `[{from, to, insert}]` after each change by the user, and never for `update`. */
  onChange: (json: string) => void;
  /** Called when the selection moves or its text changes. `text` is empty for a cursor. */
  onSelect?: (from: number, to: number, text: string) => void;
  /** Called when the user presses Keep or Undo on a marked change. */
  onReview?: (id: number, keep: boolean) => void;
}

/** Offsets count UTF-16 units of `text()`. */
export interface Editor {
  /** The current text. Lines end in LF, whatever they ended in when they came. */
  text(): string;
  /** `{anchor, head}`, as JSON. */
  selection(): string;
  /** Takes in `{changes, selection}` from elsewhere, keeping the scroll position and undo history. */
  update(json: string): void;
  /** Replaces everything as a change by the user, which can be undone. */
  load(text: string): void;
  /** Replaces the review marks with `[{id, from, to, before}]`. */
  setChanges(json: string): void;
  /** Replaces the conflict marks with `[{from, to}]`. */
  setConflicts(json: string): void;
  /** Replaces the author tints with `[{from, to, author, colour, name}]`. */
  setAuthors(json: string): void;
  /** Replaces other people's cursors, as `cursors.ts` describes them. */
  setCursors(json: string): void;
  /** Replaces the comments' marks, as `comments.ts` describes them. */
  setComments(json: string): void;
  setAccess(canEdit: boolean, canComment: boolean): void;
  /** Adds a paragraph after the cursor's, or at the end if that was never placed, as a change by the user, and takes focus. */
  insertBlock(text: string): void;
  /** Adds words after the selection, or at the end if the cursor was never placed, as a change by the user, and takes focus. */
  insertWords(text: string): void;
  /** Has `draw` give the charts, pictures, formulas and diagrams. Each call draws them all again. */
  drawEmbeds(draw: Draw): void;
  /** Runs one of the commands in `commands.ts`. */
  command(name: string): void;
  /** Puts the cursor at `offset`, scrolls it to the top and takes focus. */
  goTo(offset: number): void;
  /** Scrolls a passage to the middle, and marks it for a moment. It takes no focus, and selects nothing. */
  reveal(from: number, to: number): void;
  showSource(isOn: boolean): void;
  focus(): void;
  destroy(): void;
}

export function mountWith(mode: Extension, parent: HTMLElement, options: EditorOptions, nonce: string): Editor {
  const view = new EditorView({
    parent,
    doc: options.text,
    // No filter is asked about an undo.
    dispatchTransactions: (all, view) => (all.some(misplacesCells) ? options.onNotice?.(MISPLACES) : view.update(all)),
    extensions: [
      EditorView.cspNonce.of(nonce),
      // The explicit tab stop tells accessibility checkers that the scroller can be reached.
      EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
      placeholder(options.placeholder),
      surroundings.of(options),
      history(),
      // Ahead of the default keys, so that Escape closes the panel first.
      find,
      // In prose, Mod-/ is left to the page, which lists the shortcuts.
      keymap.of([...defaultKeymap.filter(({ key }) => options.language || key !== "Mod-/"), ...historyKeymap]),
      mode,
      review(options.onReview),
      conflicts,
      authors,
      access,
      comments,
      cursors,
      revealing,
      lastPlace,
      [baseTheme, marksTheme, findTheme],
      EditorView.updateListener.of((update) => {
        for (const { changes } of update.transactions.filter(isUserChange)) options.onChange(changesAsJson(changes));
        if (selectionChanged(update)) {
          const { from, to } = update.view.state.selection.main;
          options.onSelect?.(from, to, update.view.state.sliceDoc(from, to));
        }
      }),
    ],
  });
  // On a busy machine the first parse runs out of time, and lists would not continue at first.
  forceParsing(view, view.viewport.to, 250);

  return {
    text: () => view.state.doc.toString(),
    selection: () => selectionAsJson(view),
    update: (json) => update(view, json),
    load: (text) => load(view, text),
    setChanges: (json) => setChanges(view, json),
    setConflicts: (json) => setConflicts(view, json),
    setAuthors: (json) => setAuthors(view, json),
    setCursors: (json) => setCursors(view, json),
    setComments: (json) => setComments(view, json),
    setAccess: (canEdit, canComment) => view.dispatch({ effects: setAccess.of({ canEdit, canComment }) }),
    insertBlock(text) {
      if (view.state.selection.main.head === 0) view.dispatch({ selection: { anchor: view.state.doc.length } });
      insertBlock(view, text);
    },
    insertWords: (text) => insertWords(view, text),
    drawEmbeds: (draw) => drawEmbeds(view, draw),
    command: (name) => runCommand(view, name),
    goTo: (offset) => goTo(view, offset),
    reveal: (from, to) => reveal(view, from, to),
    showSource: (isOn) => view.dispatch({ effects: showSource.of(isOn) }),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

function selectionChanged({ startState, state, changes }: ViewUpdate): boolean {
  const [old, now] = [startState.selection.main, state.selection.main];
  if (old.from !== now.from || old.to !== now.to) return true;
  return !now.empty && changes.touchesRange(old.from, old.to) !== false;
}

function load(view: EditorView, text: string): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: 0 },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
}
