// Icons and buttons for the editor's floating controls, and where such a control goes.
import type { EditorView, Rect } from "@codemirror/view";
import type { IconNode } from "lucide";
import { element, icon } from "../../preview/dom";

const MARGIN = 8;

/** A press leaves the focus, and so the selection and a phone's keyboard, where they are. */
export function button(attributes: Record<string, string>, onPress: () => unknown, ...children: (Node | string)[]): HTMLButtonElement {
  const made = element("button", "", ...children);
  for (const [name, value] of Object.entries({ type: "button", ...attributes })) made.setAttribute(name, value);
  made.onmousedown = (event) => event.preventDefault();
  made.onclick = onPress;
  return made;
}

export function iconButton(name: string, shapes: IconNode, onPress: () => unknown): HTMLButtonElement {
  return button({ class: "icon-button", "aria-label": name, title: name }, onPress, icon(shapes));
}

/** The part of the editor that a phone's keyboard does not cover. */
export function visibleArea(view: EditorView): Rect {
  const { left, right, top, bottom } = view.scrollDOM.getBoundingClientRect();
  const { offsetTop = 0, height = innerHeight } = visualViewport ?? {};
  return { left: left + MARGIN, right: right - MARGIN, top: Math.max(top, offsetTop) + MARGIN, bottom: Math.min(bottom, offsetTop + height) - MARGIN };
}

/** The style that puts a child of the editor at a point of the screen, or as near as it fits. */
export function placement(view: EditorView, x: number, y: number, width: number, height: number) {
  const area = visibleArea(view);
  const origin = view.dom.getBoundingClientRect();
  return {
    left: `${Math.max(area.left, Math.min(x, area.right - width)) - origin.left}px`,
    top: `${Math.max(area.top, Math.min(y, area.bottom - height)) - origin.top}px`,
  };
}
