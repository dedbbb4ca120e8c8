// The small things that stand in for marks: bullets, numbers, task boxes and the numbers of footnotes.
import { syntaxTree } from "@codemirror/language";
import { type EditorView, WidgetType } from "@codemirror/view";
import { element } from "../../preview/dom";
import { landmarks } from "./landmarks";

export class Glyph extends WidgetType {
  constructor(
    readonly className: string,
    readonly text = "",
  ) {
    super();
  }

  override eq(other: Glyph): boolean {
    return other.className === this.className && other.text === this.text;
  }

  toDOM(): HTMLElement {
    return element("span", this.className, this.text);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

export class LineBreak extends WidgetType {
  override get lineBreaks(): number {
    return 1;
  }

  toDOM(): HTMLElement {
    return element("span", "", "\n");
  }
}

/** Ticks or clears the task on the line at `at`, if there is one. */
export function toggleTask(view: EditorView, at: number): boolean {
  const { from, to } = view.state.doc.lineAt(at);
  let box = -1;
  syntaxTree(view.state).iterate({ from, to, enter: (node) => void (node.name === "TaskMarker" && (box = node.from + 1)) });
  if (box < 0) return false;
  view.dispatch({ changes: { from: box, to: box + 1, insert: view.state.sliceDoc(box, box + 1) === " " ? "x" : " " }, userEvent: "input" });
  return true;
}

export class TaskBox extends WidgetType {
  constructor(readonly isDone: boolean) {
    super();
  }

  override eq(other: TaskBox): boolean {
    return other.isDone === this.isDone;
  }

  toDOM(view: EditorView): HTMLElement {
    const host = element("label", "cm-marker cm-task prose");
    const box = host.appendChild(Object.assign(element("input", ""), { type: "checkbox", checked: this.isDone, ariaLabel: "Done" }));
    box.addEventListener("change", () => toggleTask(view, view.posAtDOM(host)));
    // Focus and selection stay in the text.
    host.addEventListener("mousedown", (event) => event.preventDefault());
    return host;
  }

  // In place, so that the box keeps a keyboard user's focus.
  override updateDOM(host: HTMLElement): boolean {
    host.querySelector("input")!.checked = this.isDone;
    return true;
  }
}

export class NoteNumber extends WidgetType {
  constructor(
    readonly label: string,
    readonly number: number,
  ) {
    super();
  }

  override eq(other: NoteNumber): boolean {
    return other.label === this.label && other.number === this.number;
  }

  toDOM(view: EditorView): HTMLElement {
    const host = element("sup", "cm-note-number", String(this.number));
    const noteLine = () => view.state.doc.lineAt(view.state.field(landmarks).notes.get(this.label)?.from ?? 0);
    host.addEventListener("mouseenter", () => (host.title = noteLine().text.replace(/^.*?\]:\s*/, "")));
    host.addEventListener("mousedown", (event) => {
      event.preventDefault();
      view.dispatch({ selection: { anchor: noteLine().to }, scrollIntoView: true });
      view.focus();
    });
    return host;
  }
}
