// The CodeMirror editor, behind the four methods that the Rust UI needs.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  deleteMarkupBackward,
  insertNewlineContinueMarkupCommand,
  markdownLanguage,
  pasteURLAsLink,
} from "@codemirror/lang-markdown";
import { forceParsing } from "@codemirror/language";
import { Annotation, type Extension, Prec, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { baseTheme, codeTheme, proseTheme } from "./editor-theme";
import { minimalChange } from "./minimal-change";

export interface EditorOptions {
  text: string;
  /** The text box's accessible name. */
  label: string;
  placeholder: string;
  /** Wrapped markdown when true; plain text with line numbers when false. */
  prose: boolean;
  /** Called after each change by the user, and never for `replace`. */
  onChange: () => void;
}

export interface Editor {
  /** The current text. Lines end in LF, whatever they ended in when they came. */
  text(): string;
  /** Takes in a change made elsewhere, keeping cursor, scroll position and undo history. */
  replace(text: string): void;
  focus(): void;
  destroy(): void;
}

const fromOutside = Annotation.define<true>();

// Put together by hand because `markdown()` brings the HTML, CSS and JavaScript parsers with it.
const prose: Extension = [
  markdownLanguage,
  Prec.high(
    keymap.of([
      // Enter on an empty item always leaves the list, as it does in a word processor.
      { key: "Enter", run: insertNewlineContinueMarkupCommand({ nonTightLists: false }) },
      { key: "Backspace", run: deleteMarkupBackward },
    ]),
  ),
  pasteURLAsLink,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({
    spellcheck: "true",
    autocorrect: "on",
    autocapitalize: "sentences",
  }),
  proseTheme,
];

const code: Extension = [lineNumbers(), codeTheme];

export function mount(parent: HTMLElement, options: EditorOptions, nonce: string): Editor {
  const view = new EditorView({
    parent,
    doc: options.text,
    extensions: [
      EditorView.cspNonce.of(nonce),
      // The explicit tab stop tells accessibility checkers that the scroller can be reached.
      EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
      placeholder(options.placeholder),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      options.prose ? prose : code,
      baseTheme,
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some(isUserChange)) options.onChange();
      }),
    ],
  });
  // On a busy machine the first parse runs out of time, and lists would not continue at first.
  if (options.prose) forceParsing(view, view.viewport.to, 250);

  return {
    text: () => view.state.doc.toString(),
    replace: (text) => replace(view, text),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

function isUserChange(transaction: Transaction): boolean {
  return transaction.docChanged && !transaction.annotation(fromOutside);
}

function replace(view: EditorView, text: string): void {
  // CodeMirror counts any line break as one position, so offsets only match after `toText`.
  const changes = minimalChange(view.state.doc.toString(), view.state.toText(text).toString());
  if (!changes) return;
  view.dispatch({
    changes,
    annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
  });
}
