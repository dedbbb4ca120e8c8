// Builds elements. Text is only ever added as text.
import { createElement, type IconNode } from "lucide";

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: (Node | string)[]): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function described<Made extends Element>(made: Made, role: string, label?: string): Made {
  made.role = role;
  if (label) made.ariaLabel = label;
  return made;
}

export const icon = (drawing: IconNode): SVGElement => createElement(drawing, { class: "icon", "aria-hidden": "true" });

export function button(className: string, press: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children), { type: "button", onclick: press });
}

export function iconButton(drawing: IconNode, label: string, press: () => void): HTMLButtonElement {
  return Object.assign(button("icon-button", press, icon(drawing)), { ariaLabel: label, title: label });
}

/** Safari tells the key that ends a composition only by its code. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;
