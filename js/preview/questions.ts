// What a page asks of the user, one at a time: its dialogs, and whether to open a link.
import type { Answer, Dialog } from "../frame/protocol";
import { button, described, element } from "./dom";

const WAITING = 5;
/** A link that appears under the pointer must not be opened by a click meant for the page. */
const ARM_MS = 400;

/** They cover only the preview, so a page that asks without end cannot hold the app. */
export class Questions {
  readonly element = element("div", "preview-questions");

  dialog(dialog: Dialog, text: string, value: string, answer: (answer: Answer) => void): void {
    const field = Object.assign(element("input", ""), { value, ariaLabel: "Answer", maxLength: 2000 });
    const accept = button("button primary", () => close(field.value), "OK");
    const cancel = button("button", () => close(null), "Cancel");
    const card = this.#add("The page says", [element("p", "", text), ...(dialog === "prompt" ? [field] : [])], dialog === "alert" ? [accept] : [cancel, accept]);
    const close = (given: Answer) => {
      this.#close(card);
      if (dialog !== "alert") answer(given);
    };
    card.onkeydown = (event) => {
      if (event.key !== "Escape" && (event.key !== "Enter" || event.target !== field)) return;
      event.preventDefault();
      event.stopPropagation();
      close(event.key === "Enter" ? field.value : null);
    };
  }

  link(address: string): void {
    const { href, host } = new URL(address);
    const open = button("button primary", () => (window.open(href, "_blank", "noopener,noreferrer"), this.#close(card)), "Open in a new tab");
    const cancel = button("button", () => this.#close(card), "Cancel");
    const card = this.#add(host ? `Open ${host}?` : "Write an email?", [element("p", "", href)], [cancel, open]);
    open.disabled = true;
    new IntersectionObserver(([seen], observer) => {
      if (!seen?.isIntersecting) return;
      observer.disconnect();
      setTimeout(() => (open.disabled = false), ARM_MS);
    }).observe(card);
    card.onkeydown = (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      this.#close(card);
    };
  }

  clear(): void {
    this.element.replaceChildren();
  }

  #add(title: string, body: Element[], actions: Element[]): HTMLElement {
    const card = described(element("div", "confirm", element("h2", "", title), ...body, element("div", "actions", ...actions)), "dialog", title);
    // The newest is kept, because it may be the question that the page is waiting on.
    if (this.element.childElementCount >= WAITING) this.element.lastElementChild?.remove();
    this.element.append(card);
    if (this.element.childElementCount === 1 && this.element.parentElement?.contains(document.activeElement)) this.#focus();
    return card;
  }

  #close(card: Element): void {
    card.remove();
    this.#focus();
  }

  #focus(): void {
    const card = this.element.firstElementChild;
    const next = card?.querySelector("input") ?? [...(card?.querySelectorAll<HTMLElement>("button:enabled") ?? [])].at(-1);
    (next ?? this.element.parentElement?.querySelector("iframe"))?.focus();
    if (next instanceof HTMLInputElement) next.select();
  }
}
