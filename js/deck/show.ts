// Slides on the whole screen, one at a time: by keys, by a tap on either side, or by a swipe.
import { ChevronLeft, ChevronRight, NotebookText, X } from "lucide";
import { iconButton } from "../editor/controls/elements";
import { element } from "../preview/dom";

const SWIPE_PIXELS = 40;
const STIRRED_MS = 500;
const STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  " ": 1,
  Enter: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
  Backspace: -1,
  Home: -Infinity,
  End: Infinity,
};

export function present(slides: HTMLElement[]): void {
  let at = 0;
  const stage = Object.assign(element("div", "show-stage prose"), { ariaLive: "polite" });
  const counter = element("span", "");
  const notes = iconButton("Speaker notes", NotebookText, toggleNotes);
  notes.hidden = !slides.some((slide) => slide.querySelector(".slide-notes"));
  const controls = element(
    "div",
    "show-controls",
    iconButton("Previous slide", ChevronLeft, () => go(-1)),
    counter,
    iconButton("Next slide", ChevronRight, () => go(1)),
    notes,
    iconButton("End the presentation", X, () => dialog.close()),
  );
  // A dialog cannot itself fill the screen.
  const screen = Object.assign(element("div", "show-screen", stage, controls), { tabIndex: -1 });
  const dialog: HTMLDialogElement = Object.assign(element("dialog", "show", screen), { ariaLabel: "Presentation" });
  const openCard = () => dialog.querySelector<HTMLElement>(".number-card:popover-open");

  function go(by: number): void {
    openCard()?.hidePopover();
    // The focus may be on the slide that goes, and the keys would go with it.
    if (!controls.contains(document.activeElement)) screen.focus();
    // A phone may have no full screen, and the dialog fills its window.
    if (document.fullscreenEnabled && !document.fullscreenElement) screen.requestFullscreen().catch(() => undefined);
    at = Math.max(0, Math.min(slides.length - 1, at + by));
    stage.replaceChildren(slides[at]?.cloneNode(true) ?? "");
    counter.textContent = `${at + 1} / ${slides.length}`;
  }

  function toggleNotes(): void {
    notes.ariaPressed = String(screen.classList.toggle("with-notes"));
  }

  dialog.addEventListener("keydown", (event) => {
    const pressesButton = (event.target as Element).matches("button, .number-card a") && [" ", "Enter"].includes(event.key);
    if (event.ctrlKey || event.metaKey || event.altKey || pressesButton) return;
    const step = STEPS[event.key];
    if (step) go(event.shiftKey && event.key === " " ? -1 : step);
    else if (event.key === "n") toggleNotes();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
  let pressedAt = 0;
  let closesCard = false;
  stage.addEventListener("pointerdown", ({ clientX }) => {
    pressedAt = clientX;
    closesCard = openCard() !== null;
  });
  stage.addEventListener("pointerup", ({ button, clientX, target }) => {
    const moved = clientX - pressedAt;
    if (button !== 0 || (target as Element).closest("a[href], .slide-notes")) return;
    if (Math.abs(moved) > SWIPE_PIXELS) go(moved > 0 ? -1 : 1);
    else if (!closesCard && !(target as Element).closest("[data-number]")) go(clientX < innerWidth / 3 ? -1 : 1);
  });
  // What the card's link opens would be under the slides.
  dialog.addEventListener("click", ({ target }) => (target as Element).closest(".number-card a") && dialog.close());
  // The styles let the controls fade a while after this class has gone.
  screen.addEventListener("pointermove", () => {
    controls.classList.add("stirred");
    setTimeout(() => controls.classList.remove("stirred"), STIRRED_MS);
  });
  // A browser keeps Escape for leaving the full screen. If it was meant for a card, the next step fills the screen again.
  screen.addEventListener("fullscreenchange", () => {
    if (document.fullscreenElement) return;
    const card = openCard();
    if (card) card.hidePopover();
    else dialog.close();
  });
  dialog.addEventListener("close", () => {
    dialog.remove();
    slides[at]?.scrollIntoView({ block: "nearest" });
  });

  document.body.append(dialog);
  dialog.showModal();
  screen.focus();
  go(0);
}
