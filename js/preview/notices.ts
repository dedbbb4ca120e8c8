// What is said above a preview: libraries that are missing or in another version, a blank page, and unsaved data.
import { TriangleAlert, X } from "lucide";
import { described, element, icon, iconButton } from "./dom";

const MOST = 8;
const LENGTH = 160;

export class Notices {
  readonly #list = element("ul", "");
  readonly element = described(element("div", "preview-notices"), "status", "Preview notices");
  readonly #dismiss = iconButton(X, "Dismiss", () => this.#removeAll());
  /** Also those that were dismissed, so that they do not come back. */
  readonly #shown = new Map<string, HTMLElement>();
  readonly #pinned = element("li", "");

  constructor() {
    this.element.append(icon(TriangleAlert), this.#list, this.#dismiss);
    this.clear();
  }

  add(text: string): void {
    if (this.#shown.has(text) || this.#shown.size >= MOST) return;
    const item = element("li", "", text.length > LENGTH ? `${text.slice(0, LENGTH)}…` : text);
    this.#shown.set(text, item);
    this.#list.append(item);
    this.#fit();
  }

  remove(text: string): void {
    this.#shown.get(text)?.remove();
    this.#shown.delete(text);
    this.#fit();
  }

  /** One notice can stay for as long as it is true: it is neither dismissed nor cleared. */
  pin(text: string | null): void {
    if ((text ?? "") === this.#pinned.textContent) return;
    this.#pinned.textContent = text;
    if (text) this.#list.prepend(this.#pinned);
    else this.#pinned.remove();
    this.#fit();
  }

  clear(): void {
    this.#removeAll();
    this.#shown.clear();
  }

  #removeAll(): void {
    for (const item of this.#shown.values()) item.remove();
    this.#fit();
  }

  #fit(): void {
    const items = [...this.#list.children];
    this.element.hidden = !items.length;
    this.#dismiss.hidden = items.every((item) => item === this.#pinned);
  }
}
