// Whether the markdown is shown as it is written, with nothing drawn in its place.
import { StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

export const showSource = StateEffect.define<boolean>();

export const sourceView = StateField.define<boolean>({
  create: () => false,
  update: (isOn, { effects }) => effects.find((effect) => effect.is(showSource))?.value ?? isOn,
  provide: (field) => EditorView.editorAttributes.from(field, (isOn) => ({ class: isOn ? "cm-source" : "cm-drawn" })),
});
