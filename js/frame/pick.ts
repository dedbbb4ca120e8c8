// Point and ask: outlines the element under the pointer, and tells the app where its source is.
import { on, send } from "./channel";
import type { Job } from "./protocol";
import { rangeOf, STAMP } from "./source";

const SWALLOWED = ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "dblclick"];
const DIAGRAM_PARTS = ".node, .edgeLabel, .cluster, text, svg";

/** Mermaid keeps no positions, so a part of a diagram is the first line that has its label. */
function lineWith(label: string, source: string): { start: number; end: number } {
  const at = label ? source.indexOf(label) : -1;
  if (at < 0) return { start: 0, end: source.length };
  return { start: source.lastIndexOf("\n", at) + 1, end: `${source}\n`.indexOf("\n", at) };
}

export function offerPicking({ kind, source }: Job): void {
  let picking = false;
  const outline = document.createElement("div");
  outline.style.cssText = "all:initial;position:fixed;z-index:2147483647;pointer-events:none;outline:2px solid #4f5bd5;outline-offset:-1px;background:#4f5bd51f";
  const cursor = Object.assign(document.createElement("style"), { textContent: "*{cursor:crosshair!important}" });
  const pointedAt = ({ target }: Event) => (target instanceof Element ? target.closest(kind === "mermaid" ? DIAGRAM_PARTS : `[${STAMP}]`) : null);

  function choose(element: Element | null): void {
    const range = element && (kind === "mermaid" ? lineWith(element.textContent.trim(), source) : rangeOf(element));
    if (range) send({ type: "picked", ...range });
  }

  function mark(event: Event): void {
    const box = picking ? pointedAt(event)?.getBoundingClientRect() : undefined;
    if (!box) return outline.remove();
    for (const side of ["left", "top", "width", "height"] as const) outline.style[side] = `${box[side]}px`;
    document.documentElement.append(outline);
  }

  function swallow(event: Event): void {
    if (!picking) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "click" || event.type === "keydown") choose(pointedAt(event));
  }

  on("picking", (message) => {
    picking = message.on;
    outline.remove();
    if (picking) document.documentElement.append(cursor);
    else cursor.remove();
  });
  for (const type of SWALLOWED) addEventListener(type, swallow, true);
  for (const type of ["pointermove", "focusin"]) addEventListener(type, mark, true);
  addEventListener(
    "keydown",
    (event) => {
      if (picking && event.key === "Escape") send({ type: "pick-cancelled" });
      if (event.key === "Enter") swallow(event);
    },
    true,
  );
}
