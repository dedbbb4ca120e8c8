// Notices a page that shows nothing, so that the app can say so.
import { send } from "./channel";

const LOOK_EVERY_MS = 400;

function isPainted(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (!width || !height) return false;
  const style = getComputedStyle(element);
  const filled = element !== document.body && (style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.borderTopStyle !== "none");
  return filled || style.backgroundImage !== "none" || element.shadowRoot !== null || element.matches("img, svg *, canvas, video, audio, input, select, textarea, progress");
}

function isBlank(): boolean {
  return !document.body?.innerText.trim() && ![...document.querySelectorAll("body, body *")].some(isPainted);
}

/** Keeps looking until something is drawn. */
export function watchBlank(): void {
  const looking = setInterval(() => {
    // A hidden frame has no layout.
    if (!innerWidth) return;
    const blank = isBlank();
    send({ type: "blank", blank });
    if (!blank) clearInterval(looking);
  }, LOOK_EVERY_MS);
}
