// Shows a chart's values under the pointer, a finger or the arrow keys.
import { described, element } from "../preview/dom";
import { lay, type Point, type Sheet, type Stop, stopAt } from "./marks";

const COLOURS = 12;
/** Between the tooltip and what it is about, in pixels. */
const GAP = 12;
const MOST_DESCRIBED = 12;

function coloured(className: string, series: number): HTMLElement {
  const made = element("i", className);
  made.style.setProperty("--ink", `var(--chart-${(series % COLOURS) + 1})`);
  return made;
}

/** Empty for a slice, which its label names, and for a lone series that was given no name. */
function nameOf({ series }: Sheet, nth: number): string {
  return ["value", "y"].includes(series.join()) ? "" : (series[nth] ?? "");
}

function tooltip(sheet: Sheet, { label, points }: Stop): HTMLElement {
  const row = ([nth, , , value]: Point) => {
    const name = nameOf(sheet, nth);
    const key = name ? [coloured("chart-swatch", nth), element("bdi", "", name), " "] : [];
    return element("div", "", ...key, element("b", "", value));
  };
  const rows = points.length ? points.map(row) : [element("div", "", "No value")];
  return described(element("div", "chart-tip", element("bdi", "", label), ...rows), "tooltip");
}

function spoken(sheet: Sheet, { label, points }: Stop): string {
  return `${label}: ${points.map(([nth, , , value]) => `${nameOf(sheet, nth)} ${value}`.trim()).join(", ") || "no value"}`;
}

/** What the drawing shows, for someone who cannot see it. */
export function inWords(sheet: Sheet): string {
  const more = sheet.stops.length - MOST_DESCRIBED;
  const told = sheet.stops.slice(0, MOST_DESCRIBED).map((stop) => spoken(sheet, stop));
  return [...told, ...(more > 0 ? [`and ${more} more, by the arrow keys`] : [])].join("; ");
}

function markers(sheet: Sheet, { at, points }: Stop): HTMLElement[] {
  const [left, top, right, bottom] = sheet.area;
  const dots = points.map(([nth, x, y]) => lay(sheet.by === "angle" ? element("i", "chart-dot") : coloured("chart-dot", nth), sheet, [x, y, x, y]));
  if (sheet.by === "point" || sheet.by === "angle") return dots;
  return [lay(element("i", "chart-guide"), sheet, sheet.by === "x" ? [at, top, at, bottom] : [left, at, right, at]), ...dots];
}

export class Values {
  // As an application, it gets the arrow keys from a screen reader.
  readonly surface = described(element("div", "chart-values"), "application", "Values, by the arrow keys");
  readonly voice = Object.assign(element("div", "chart-voice"), { ariaLive: "polite" });
  #sheet?: Sheet;
  #current = -1;

  constructor() {
    const { surface } = this;
    surface.tabIndex = 0;
    surface.onpointerdown = surface.onpointermove = (event) => this.#point(event);
    // A finger leaves as it lifts. Its value stays until focus moves on.
    surface.onpointerleave = ({ pointerType }) => pointerType === "touch" || this.#show(-1);
    surface.onpointerup = ({ pointerType }) => pointerType === "touch" && surface.focus({ preventScroll: true });
    surface.onblur = surface.onpointercancel = () => this.#show(-1);
    surface.onkeydown = (event) => this.#press(event);
  }

  use(sheet: Sheet): void {
    this.#sheet = sheet;
    this.#show(-1);
  }

  #point({ clientX, clientY }: PointerEvent): void {
    if (!this.#sheet) return;
    const { left, top, width } = this.surface.getBoundingClientRect();
    const scale = width / this.#sheet.width;
    const index = stopAt(this.#sheet, (clientX - left) / scale, (clientY - top) / scale);
    if (index !== this.#current) this.#show(index);
  }

  #press(event: KeyboardEvent): void {
    if (!this.#sheet || event.altKey || event.ctrlKey || event.metaKey) return;
    const [now, last] = [this.#current, this.#sheet.stops.length - 1];
    const by = (steps: number) => Math.min(last, Math.max(0, now + steps));
    const page = Math.ceil(last / 10);
    const moves = { ArrowRight: by(1), ArrowDown: by(1), ArrowLeft: by(-1), ArrowUp: by(-1), PageDown: by(page), PageUp: by(-page), Home: 0, End: last };
    // With no value showing, Escape is the panel's or the dialog's.
    const index = event.key === "Escape" && now >= 0 ? -1 : (moves as Record<string, number>)[event.key];
    if (index === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    this.#show(index)?.scrollIntoView({ block: "nearest" });
    const stop = this.#sheet.stops[index];
    this.voice.textContent = stop ? spoken(this.#sheet, stop) : "";
  }

  /** Gives the tooltip, if there is such a stop. */
  #show(index: number): HTMLElement | undefined {
    const [sheet, stop] = [this.#sheet, this.#sheet?.stops[index]];
    this.#current = stop ? index : -1;
    if (!sheet || !stop) return void this.surface.replaceChildren();
    const tip = tooltip(sheet, stop);
    this.surface.replaceChildren(...markers(sheet, stop), tip);
    this.#place(tip, sheet, stop);
    return tip;
  }

  /** Beside the stop, or under a sideways bar, on the side that has room. */
  #place(tip: HTMLElement, sheet: Sheet, { at, points }: Stop): void {
    const { clientWidth, clientHeight } = this.surface;
    const scale = clientWidth / sheet.width;
    const [left, top] = sheet.area;
    const middle = (axis: 1 | 2, otherwise: number) => (points.length ? points.reduce((sum, point) => sum + point[axis], 0) / points.length : otherwise);
    const [x, y] = [scale * (sheet.by === "x" ? at : middle(1, left)), scale * (sheet.by === "y" ? at : middle(2, top))];
    const within = (start: number, size: number, room: number) => Math.max(0, Math.min(start, room - size));
    const beside = (spot: number, size: number, room: number) => within(spot + GAP + size <= room ? spot + GAP : spot - GAP - size, size, room);
    const around = (spot: number, size: number, room: number) => within(spot - size / 2, size, room);
    const { offsetWidth, offsetHeight } = tip;
    const fitsBeside = sheet.by !== "y" && Math.max(x, clientWidth - x) >= offsetWidth + GAP;
    tip.style.left = `${(fitsBeside ? beside : around)(x, offsetWidth, clientWidth)}px`;
    tip.style.top = `${(fitsBeside ? around : beside)(y, offsetHeight, clientHeight)}px`;
  }
}
