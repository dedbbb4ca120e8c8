// The find-and-replace panel.
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, ViewPlugin } from "@codemirror/view";

// The panel reads its fields on `keyup` and `change`, which misses dictation and a paste by mouse.
const searchOnInput = ViewPlugin.define((view) => {
  view.dom.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.matches(".cm-textfield")) target.dispatchEvent(new Event("change"));
  });
  return {};
});

export const find: Extension = [
  search({ top: true, literal: true, scrollToMatch: (range) => EditorView.scrollIntoView(range, { yMargin: 80 }) }),
  // The bindings without a scope need multiple selections, or open another panel.
  keymap.of(searchKeymap.filter((binding) => binding.scope)),
  searchOnInput,
  EditorState.phrases.of({
    next: "Next",
    previous: "Previous",
    "match case": "Match case",
    regexp: "Regex",
    "by word": "Whole word",
    replace: "Replace",
    "replace all": "Replace all",
    close: "Close find",
  }),
];
