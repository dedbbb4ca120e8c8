// `<tandem-chart>`: lays hover values and legend buttons over a chart that the server drew.
import { lay, readSheet, type Sheet } from "./marks";
import { inWords, Values } from "./values";
import { button, element } from "../preview/dom";

export class ChartElement extends HTMLElement {
  readonly #values = new Values();
  readonly #overlay = element("div", "chart-overlay", this.#values.surface, this.#values.voice);
  readonly #resized = new ResizeObserver(() => this.#fit());
  readonly #toggles: HTMLButtonElement[] = [];
  /** The series that the drawing leaves out, and those that it has been asked to. */
  #hidden = new Set<number>();
  #wanted = this.#hidden;
  #svg?: SVGSVGElement;
  #panel?: Element | null;

  // While the page is parsed this comes before the children do. Their size tells when they are there.
  connectedCallback(): void {
    this.#resized.observe(this);
  }

  disconnectedCallback(): void {
    this.#resized.disconnect();
    if (this.#hidden.size) this.#tellDownloads();
  }

  /** Covers whichever layout the stylesheet shows. */
  #fit(): void {
    const svg = [...this.querySelectorAll("svg")].find((svg) => svg.getClientRects().length);
    if (!svg) return;
    const [own, { left, top, width, height }] = [this.getBoundingClientRect(), svg.getBoundingClientRect()];
    Object.assign(this.#overlay.style, { left: `${left - own.left}px`, top: `${top - own.top}px`, width: `${width}px`, height: `${height}px` });
    if (!this.#overlay.parentNode) this.append(this.#overlay);
    if (svg === this.#svg) return;
    this.#svg = svg;
    const sheet = readSheet(svg);
    this.#values.use(sheet);
    this.querySelector(".chart")?.setAttribute("aria-description", inWords(sheet));
    if (this.hasAttribute("artifact-id") && sheet.legend.length > 1) this.#layToggles(sheet);
  }

  // The buttons outlive each drawing, so that focus stays on the one that was pressed.
  #layToggles(sheet: Sheet): void {
    sheet.legend.forEach((box, nth) => {
      const toggle = (this.#toggles[nth] ??= this.#overlay.appendChild(button("chart-toggle", () => void this.#toggle(nth))));
      toggle.ariaLabel = toggle.title = sheet.series[nth] ?? "";
      toggle.ariaPressed = String(!this.#hidden.has(nth));
      lay(toggle, sheet, box);
    });
  }

  async #toggle(nth: number): Promise<void> {
    const wanted = (this.#wanted = new Set(this.#wanted));
    if (!wanted.delete(nth)) wanted.add(nth);
    const html = await this.#drawing(wanted).catch(() => undefined);
    if (wanted !== this.#wanted) return;
    this.querySelector(".chart-failure")?.remove();
    const chart = this.querySelector(".chart");
    if (html === undefined || !chart) {
      this.#wanted = this.#hidden;
      return this.#overlay.append(Object.assign(element("p", "chart-failure", "The chart could not be drawn again."), { role: "alert" }));
    }
    this.#hidden = wanted;
    chart.innerHTML = html;
    this.#fit();
    this.#tellDownloads();
  }

  /** A download has the series that are shown. */
  #tellDownloads(): void {
    this.#panel ??= this.closest(".panel");
    for (const link of this.#panel?.querySelectorAll<HTMLAnchorElement>("a[download]") ?? []) {
      const url = new URL(link.href);
      url.searchParams.set("hidden", this.isConnected ? [...this.#hidden].join() : "");
      link.href = url.href;
    }
  }

  async #drawing(hidden: Set<number>): Promise<string | undefined> {
    const query = `version=${this.getAttribute("version")}&hidden=${[...hidden].join()}`;
    const answer = await fetch(`/api/app/artifacts/${this.getAttribute("artifact-id")}/drawing?${query}`);
    return ((await answer.json()) as { html?: string }).html;
  }
}
