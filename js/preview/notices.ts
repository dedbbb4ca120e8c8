// What is said above a preview: libraries that are missing or in another version, and a blank page.
import { TriangleAlert, X } from "lucide";
import { described, element, icon, iconButton } from "./dom";

const MOST = 8;
const LENGTH = 160;

export class Notices {
  readonly #list = element("ul", "");
  readonly element = described(element("div", "preview-notices"), "status", "Preview notices");
  readonly #shown = new Map<string, HTMLElement>();

  constructor() {
    this.element.append(icon(TriangleAlert), this.#list, iconButton(X, "Dismiss", () => (this.element.hidden = true)));
    this.clear();
  }

  add(text: string): void {
    if (this.#shown.has(text) || this.#shown.size >= MOST) return;
    const item = element("li", "", text.length > LENGTH ? `${text.slice(0, LENGTH)}…` : text);
    this.#shown.set(text, item);
    this.#list.append(item);
    this.element.hidden = false;
  }

  remove(text: string): void {
    this.#shown.get(text)?.remove();
    this.#shown.delete(text);
    if (!this.#shown.size) this.element.hidden = true;
  }

  clear(): void {
    this.#shown.clear();
    this.#list.replaceChildren();
    this.element.hidden = true;
  }
}
