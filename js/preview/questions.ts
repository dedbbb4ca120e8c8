// What the user is asked over a preview, one at a time: a page's dialogs, whether to open a link, and Tandem's own choices.
import type { Answer, Dialog } from "../frame/protocol";
import { button, described, element, isComposing } from "./dom";

const WAITING = 5;
/** A link that appears under the pointer must not be opened by a click meant for the page. */
const ARM_MS = 400;

export interface Choice {
  label: string;
  /** The button's classes, beyond `button`. */
  look?: string;
  choose?: () => void;
}

function cardOf(title: string, body: Element[], actions: Element[]): HTMLElement {
  return described(element("div", "confirm", element("h2", "", title), ...body, element("div", "actions", ...actions)), "dialog", title);
}

/** They cover only the preview, so a page that asks without end cannot hold the app. */
export class Questions {
  readonly element = element("div", "preview-questions");
  /** The question that the page is waiting on. */
  #awaited?: HTMLElement;
  /** Tandem's own, which no page can push aside. */
  readonly #own = new Set<Element>();

  dialog(dialog: Dialog, text: string, value: string, answer: (answer: Answer) => void): void {
    const field = Object.assign(element("input", ""), { value, ariaLabel: "Answer", maxLength: 2000 });
    const accept = button("button primary", () => close(field.value), "OK");
    const cancel = button("button", () => close(null), "Cancel");
    // A page asks one at a time.
    if (dialog !== "alert") this.#awaited?.remove();
    const card = this.#add("The page says", [element("p", "", text), ...(dialog === "prompt" ? [field] : [])], dialog === "alert" ? [accept] : [cancel, accept]);
    if (dialog !== "alert") this.#awaited = card;
    const close = (given: Answer) => {
      this.#close(card);
      if (dialog !== "alert") answer(given);
    };
    card.onkeydown = (event) => {
      if (isComposing(event)) return;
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

  /** Asks ahead of the page. Esc takes a choice that does nothing. Gives a way to withdraw it. */
  choose(title: string, text: string, choices: Choice[]): () => void {
    const close = () => {
      if (this.#own.delete(card)) this.#close(card);
    };
    const buttons = choices.map(({ label, look = "", choose }) => button(`button ${look}`, () => (close(), choose?.()), label));
    const card = cardOf(title, [element("p", "", text)], buttons);
    card.onkeydown = (event) => {
      if (event.key !== "Escape" || choices.every(({ choose }) => choose)) return;
      event.stopPropagation();
      close();
    };
    this.#own.add(card);
    this.element.prepend(card);
    return close;
  }

  /** Moves the keyboard to the question in front. In one of Tandem's own, the first choice is the safe one. */
  focus(): void {
    const card = this.element.firstElementChild;
    const buttons = [...(card?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];
    const next = card?.querySelector("input") ?? buttons.at(card && this.#own.has(card) ? 0 : -1);
    (next ?? this.element.parentElement?.querySelector("iframe"))?.focus();
    if (next instanceof HTMLInputElement) next.select();
  }

  /** Drops what the page has asked. */
  clear(): void {
    for (const card of this.#fromPage()) card.remove();
  }

  #fromPage(): Element[] {
    return [...this.element.children].filter((card) => !this.#own.has(card));
  }

  #add(title: string, body: Element[], actions: Element[]): HTMLElement {
    const card = cardOf(title, body, actions);
    const droppable = this.#fromPage().filter((waiting) => waiting !== this.#awaited);
    if (droppable.length >= WAITING) droppable.at(-1)?.remove();
    this.element.append(card);
    if (this.element.childElementCount === 1 && this.element.parentElement?.contains(document.activeElement)) this.focus();
    return card;
  }

  #close(card: Element): void {
    card.remove();
    this.focus();
  }
}
