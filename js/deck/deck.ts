// What `<tandem-deck>` does beyond showing its slides: it offers to present them, and says when one is cut off.
import { Play } from "lucide";
import { button } from "../editor/controls/elements";
import { element, icon } from "../preview/dom";
import { present } from "./show";

export function mount(deck: HTMLElement): void {
  // On a page of its own, it may be called before its slides have been parsed.
  if (document.readyState === "loading") return document.addEventListener("DOMContentLoaded", () => mount(deck));
  if (deck.querySelector(".deck-bar")) return;
  const slides = [...deck.querySelectorAll<HTMLElement>(".slide")];
  // The stylesheet writes its label, so that it is no part of the text that a selection is looked for in.
  const start = button({ class: "button small", "aria-label": "Present" }, () => present(slides), icon(Play));
  if (slides.length > 0) deck.prepend(element("div", "deck-bar", start));
  if (!deck.closest(".panel")) return;
  new ResizeObserver((_, observer) => {
    if (!deck.isConnected) return observer.disconnect();
    for (const slide of slides) slide.classList.toggle("is-cut", isCut(slide));
  }).observe(deck);
}

/** The server lays a slide out from the widths of Arial, which another font can exceed. */
function isCut(slide: HTMLElement): boolean {
  const parts = [...slide.querySelectorAll<HTMLElement>(".slide-text, .slide-table")];
  return parts.some((part) => part.scrollHeight > part.clientHeight + parseFloat(getComputedStyle(part).fontSize));
}
