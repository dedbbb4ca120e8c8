// Uploads pictures that are picked, dropped or pasted, and puts each in a block of its own.
import { isolateHistory } from "@codemirror/commands";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";
import { described, element } from "../../preview/dom";
import { surroundings } from "../surroundings";
import { ownBlock } from "./own-block";
import { withoutCameraData } from "../../boot/photo";

class Uploading extends WidgetType {
  constructor(readonly count: number) {
    super();
  }

  toDOM(): HTMLElement {
    const text = this.count === 1 ? "Uploading the picture…" : `Uploading ${this.count} pictures…`;
    return element("div", "picture-uploading", described(element("span", "", text), "status"));
  }
}

const begin = StateEffect.define<{ widget: Uploading; at: number }>();
const end = StateEffect.define<Uploading>();

const uploads = StateField.define<Map<Uploading, number>>({
  create: () => new Map(),
  update(places, { changes, effects }) {
    if (places.size === 0 && !effects.some((effect) => effect.is(begin))) return places;
    const mapped = new Map([...places].map(([widget, at]) => [widget, changes.mapPos(at)]));
    for (const effect of effects) {
      if (effect.is(begin)) mapped.set(effect.value.widget, effect.value.at);
      if (effect.is(end)) mapped.delete(effect.value);
    }
    return mapped;
  },
  provide: (field) =>
    EditorView.decorations.compute([field], (state) => {
      const under = ([widget, at]: [Uploading, number]) => Decoration.widget({ widget, block: true, side: 1 }).range(state.doc.lineAt(at).to);
      return Decoration.set([...state.field(field)].map(under), true);
    }),
});

/** A destroyed editor has no plugins. */
const alive = ViewPlugin.define(() => ({}));

async function store(view: EditorView, file: File): Promise<string | null> {
  const { upload, onNotice } = view.state.facet(surroundings);
  try {
    return `![](${await upload!(await withoutCameraData(file), file.name)})`;
  } catch (error) {
    onNotice?.(typeof error === "string" ? error : `${file.name} could not be read as a picture.`);
    return null;
  }
}

export async function addPictures(view: EditorView, files: File[], at: number): Promise<void> {
  if (files.length === 0 || !view.state.facet(surroundings).upload) return;
  const widget = new Uploading(files.length);
  view.dispatch({ effects: begin.of({ widget, at }) });
  const stored = [];
  for (const file of files) stored.push(await store(view, file));
  while (view.plugin(alive) && view.composing) await new Promise((resolve) => setTimeout(resolve, 100));
  const text = stored.filter(Boolean).join("\n\n");
  if (!view.plugin(alive)) {
    if (text) view.state.facet(surroundings).onNotice?.("The picture was not added, because its document was closed.");
    return;
  }
  if (!text) return view.dispatch({ effects: end.of(widget) });

  const { state } = view;
  const place = state.field(uploads).get(widget)!;
  // Someone who has gone on typing is left where they are.
  const isWaiting = state.selection.main.empty && state.selection.main.head === place;
  const { changes, start } = ownBlock(state, place, text, isWaiting);
  view.dispatch({
    changes,
    selection: isWaiting ? { anchor: start + text.length + 2 } : undefined,
    scrollIntoView: isWaiting,
    effects: end.of(widget),
    userEvent: "input.block",
    annotations: isolateHistory.of("full"),
  });
}

export function pickPictures(view: EditorView): void {
  const input = Object.assign(element("input", ""), { type: "file", accept: "image/png,image/jpeg,image/gif,image/webp", multiple: true, hidden: true });
  input.oncancel = input.onchange = () => {
    input.remove();
    void addPictures(view, [...(input.files ?? [])], view.state.selection.main.head);
  };
  // A field outside the page may be collected while its dialog is open.
  view.dom.appendChild(input).click();
}

/** Any other file goes on to the workspace, which makes it a source. */
const dropPictures = EditorView.domEventHandlers({
  dragover(event, view) {
    if (event.dataTransfer?.types.includes("Files") && view.state.facet(surroundings).upload) event.preventDefault();
  },
  drop(event, view) {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0 || !view.state.facet(surroundings).upload) return false;
    void addPictures(view, files.filter(({ type }) => type.startsWith("image/")), view.posAtCoords(event, false));
    return true;
  },
});

export const pictures = [uploads, alive, dropPictures];
