// An SVG or a Mermaid diagram as a page: fitted to the frame, with zoom and pan.
import Panzoom from "@panzoom/panzoom";
import { on, send } from "./channel";
import { drawDiagram, paperFor } from "./diagram";
import { offerExport } from "./export";
import type { Libraries } from "./libraries";
import { htmlPage, type Page } from "./page";
import type { Job } from "./protocol";
import { report } from "./report";

/** How far a small picture is enlarged to fill the frame. */
const ENLARGE = { svg: 4, mermaid: 1.25 };
/** In pixels. A `viewBox` can be in any unit, such as 10 by 10. */
const SMALLEST_SVG = 200;
const MARGIN = 16;

/** On paper the frame has another size, which `fit` does not follow. */
const ON_PAPER = `@media print{#tandem-picture>svg{position:absolute;inset:${MARGIN}px;width:calc(100% - ${2 * MARGIN}px)!important;height:calc(100% - ${2 * MARGIN}px)!important}}`;

function styles({ kind, dark, inline }: Job): string {
  // An SVG is drawn for white paper, and keeps it in the dark theme.
  const paper = kind === "svg" ? "background:#fff;color:#000;color-scheme:light;box-shadow:0 0 0 1px #8882" : "";
  const desk = kind === "svg" ? (dark ? "#111215" : "#f3f4f7") : paperFor(dark);
  return `<style>html{color-scheme:${dark ? "dark" : "light"};background:${inline ? "none" : desk};overflow:hidden}body{margin:0}
#tandem-picture{display:grid;place-content:center;${inline ? `padding:${MARGIN}px 0` : "height:100vh"}}#tandem-picture>svg{display:block;${paper}}${inline ? ON_PAPER : ""}</style>`;
}

/** Also gives it a `viewBox` if it has none, without which it would not scale. */
function naturalSize(svg: SVGSVGElement): { width: number; height: number } {
  if (!svg.viewBox.baseVal?.width) {
    const drawn = svg.getBBox();
    const side = (name: string, otherwise: number) => Number(svg.getAttribute(name)?.replace(/px$/, "")) || otherwise || 100;
    svg.setAttribute("viewBox", `0 0 ${side("width", drawn.x + drawn.width)} ${side("height", drawn.y + drawn.height)}`);
  }
  return svg.viewBox.baseVal;
}

function allowZoom(stage: HTMLElement): void {
  const view = Panzoom(stage, { canvas: true, minScale: 0.5, maxScale: 40, cursor: "grab" });
  const actions = { in: view.zoomIn, out: view.zoomOut, fit: view.reset };
  addEventListener("wheel", (event) => view.zoomWithWheel(event), { passive: false });
  on("zoom", ({ zoom }) => actions[zoom]({ animate: false }));
}

function show(stage: HTMLElement, job: Job): void {
  const svg = stage.querySelector<SVGSVGElement>(":scope > svg");
  if (!svg) return report("error", "There is no <svg> element to draw.", 1);
  const size = naturalSize(svg);
  offerExport(svg, size, job.kind === "mermaid" ? paperFor(job.dark) : "");

  function fit(): void {
    const enlarge = job.kind === "svg" ? Math.max(ENLARGE.svg, SMALLEST_SVG / Math.max(size.width, size.height)) : ENLARGE.mermaid;
    const most = job.inline ? 1 : Math.min(enlarge, (innerHeight - 2 * MARGIN) / size.height);
    const scale = Math.max(0, Math.min(most, (innerWidth - 2 * MARGIN) / size.width));
    Object.assign(svg?.style ?? {}, { width: `${size.width * scale}px`, height: `${size.height * scale}px`, maxWidth: "none" });
    if (job.inline && scale) send({ type: "height", height: Math.ceil(size.height * scale) + 2 * MARGIN });
  }
  fit();
  addEventListener("resize", fit);
  if (!job.inline) allowZoom(stage);
}

export async function picturePage(job: Job, libraries: Libraries): Promise<Page> {
  const drawing = job.kind === "svg" ? await htmlPage(job, libraries) : undefined;
  return {
    asks: drawing?.asks,
    html: `${styles(job)}<body><div id="tandem-picture">${drawing?.html ?? ""}`,
    async parsed() {
      const stage = document.getElementById("tandem-picture");
      if (stage && (job.kind === "svg" || (await drawDiagram(stage, job, libraries)))) show(stage, job);
    },
  };
}
