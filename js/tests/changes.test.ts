// The editor speaks in UTF-16 units. `src/domain/document/offsets.rs` turns them into bytes.
import { history, undo } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { expect, test } from "@playwright/test";
import { changesAsJson, isUserChange, selectionAsJson, update } from "../editor/changes";

function viewOf(doc: string, anchor: number) {
  const view = {
    state: EditorState.create({ doc, selection: { anchor }, extensions: history() }),
    last: undefined,
    scrollDOM: { clientHeight: 100 },
    scrollSnapshot: () => ({ map: () => [] }),
    dispatch(change) {
      view.last = view.state.update(change);
      view.state = view.last.state;
    },
  };
  return view;
}

const listed = (doc: string, changes) => JSON.parse(changesAsJson(EditorState.create({ doc }).changes(changes)));

test("changes are sorted, and in the units of the text before them", () => {
  const [first, second] = [{ from: 0, to: 1, insert: "😀\n" }, { from: 3, to: 4, insert: "" }];
  expect(listed("é😀ab", [second, first])).toEqual([first, second]);
});

test("half of a surrogate pair is replaced by one unit", () => {
  expect(listed("", { from: 0, insert: "\ud83d 😀 \ude00" })[0].insert).toBe("\ufffd 😀 \ufffd");
});

test("a change from outside is not sent back, and not undone", () => {
  const view = viewOf("a", 1);
  view.dispatch({ changes: { from: 1, insert: "b" }, selection: { anchor: 2 } });
  expect(isUserChange(view.last)).toBe(true);
  update(view, JSON.stringify({ changes: [{ from: 0, to: 0, insert: "😀" }], selection: { anchor: 4, head: 4 } }));
  expect(isUserChange(view.last)).toBe(false);
  expect(view.last.selection, "setting it would end a composition").toBeUndefined();
  undo(view);
  expect(view.state.doc.toString()).toBe("😀a");
});

test("the selection goes with a block that moves", () => {
  const view = viewOf("a\nb", 0);
  const selection = { anchor: 3, head: 2 };
  update(view, JSON.stringify({ changes: [{ from: 0, to: 2, insert: "" }, { from: 3, to: 3, insert: "\na" }], selection }));
  expect([view.state.doc.toString(), JSON.parse(selectionAsJson(view))]).toEqual(["b\na", selection]);
});
