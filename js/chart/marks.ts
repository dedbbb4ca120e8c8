// Where a drawing's values are, as `src/server/render/chart/hover.rs` writes it.

export type Box = [left: number, top: number, right: number, bottom: number];
export type Point = [series: number, x: number, y: number, value: string];

export interface Stop {
  label: string;
  /** Its coordinate along the labels' axis or, for a slice, the share of a turn at which it ends. */
  at: number;
  points: Point[];
}

export interface Marks {
  by: "x" | "y" | "point" | "angle";
  area: Box;
  series: string[];
  legend: Box[];
  stops: Stop[];
}

/** One of a chart's layouts. Every coordinate is within its width and height. */
export interface Sheet extends Marks {
  width: number;
  height: number;
}

/** How far outside the plot, or from a dot, the pointer still counts. */
const REACH = 24;

export function readSheet(svg: SVGSVGElement): Sheet {
  const marks = JSON.parse(svg.parentElement?.dataset.marks ?? "") as Marks;
  return { ...marks, width: Number(svg.getAttribute("width")), height: Number(svg.getAttribute("height")) };
}

/** The index of the stop under the pointer, or -1. */
export function stopAt({ by, area: [left, top, right, bottom], stops }: Marks, x: number, y: number): number {
  if (by === "angle") {
    const [across, down] = [x - (left + right) / 2, y - (top + bottom) / 2];
    const turn = (Math.atan2(across, -down) / (2 * Math.PI) + 1) % 1;
    return Math.hypot(across, down) > (right - left) / 2 ? -1 : stops.findIndex(({ at }) => turn <= at);
  }
  // The labels of sideways bars stand to the left, and count as their rows.
  if ((by !== "y" && x < left - REACH) || x > right + REACH || y < top - REACH / 2 || y > bottom + REACH) return -1;
  const distances = stops.map(({ at, points: [first] }) => {
    if (by === "point") return first ? Math.hypot(first[1] - x, first[2] - y) : Infinity;
    return Math.abs(at - (by === "x" ? x : y));
  });
  const least = Math.min(...distances);
  return by === "point" && least > 2 * REACH ? -1 : distances.indexOf(least);
}

/** Lays an element over a box of the sheet, at whatever size that is shown. */
export function lay(element: HTMLElement, { width, height }: Sheet, [left, top, right, bottom]: Box): HTMLElement {
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  Object.assign(element.style, {
    left: share(left, width),
    top: share(top, height),
    width: share(right - left, width),
    height: share(bottom - top, height),
  });
  return element;
}
