// What the user may do in the text: a commenter only reads it and selects in it.
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { isUserChange } from "./changes";

export interface Access {
  canEdit: boolean;
  canComment: boolean;
}

export const setAccess = StateEffect.define<Access>();

const field = StateField.define<Access>({
  create: () => ({ canEdit: true, canComment: false }),
  update: (current, { effects }) => effects.find((effect) => effect.is(setAccess))?.value ?? current,
});

export const accessOf = (state: EditorState): Access => state.field(field, false) ?? { canEdit: true, canComment: false };

export const access: Extension = [
  field,
  EditorState.readOnly.from(field, ({ canEdit }) => !canEdit),
  EditorView.contentAttributes.from(field, ({ canEdit }): Record<string, string> => (canEdit ? {} : { inputmode: "none" })),
  // Commands, task boxes and the handles of tables do not all ask whether the text is read-only.
  EditorState.transactionFilter.of((transaction) => (accessOf(transaction.startState).canEdit || !isUserChange(transaction) ? transaction : [])),
];
