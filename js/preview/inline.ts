// A diagram within text. It is drawn when it nears the screen, and shows its source when it is broken.
import type { FromFrame } from "../frame/protocol";
import type { Preview } from "./preview";
import { described, element } from "./dom";
import { Sandbox } from "./sandbox";
import { subjectOf } from "./subject";
import { isDark, onThemeChange } from "./theme";

const TALLEST = 4000;

/** Text is rendered again as it changes, and a diagram in it should keep its room meanwhile. */
const heights = new Map<string, number>();

export class InlineDiagram implements Preview {
  readonly #host: HTMLElement;
  readonly #life = new AbortController();
  readonly #nearing = new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && this.#draw(), { rootMargin: "400px" });
  #sandbox?: Sandbox;

  constructor(host: HTMLElement) {
    this.#host = host;
    onThemeChange(() => this.update(), this.#life.signal);
    this.update();
  }

  update(): void {
    this.#resize(heights.get(subjectOf(this.#host).source));
    // A sheet may be printed without ever being scrolled.
    if (this.#host.closest(".sheet")) this.#draw();
    else this.#nearing.observe(this.#host);
  }

  dispose(): void {
    this.#life.abort();
    this.#nearing.disconnect();
    this.#sandbox?.remove();
  }

  #draw(): void {
    const { kind, source, name } = subjectOf(this.#host);
    this.#nearing.disconnect();
    this.#sandbox?.remove();
    this.#host.replaceChildren();
    this.#sandbox = new Sandbox(this.#host, name, {
      job: () => ({ kind, source, inline: true, dark: isDark() }),
      hear: (message) => this.#hear(message, source),
      lost: () => this.#fail("The diagram could not be drawn.", source),
    });
  }

  #hear(message: FromFrame, source: string): void {
    if (message.type === "height") {
      heights.set(source, Math.min(message.height, TALLEST));
      this.#resize(heights.get(source));
    } else if (message.type === "log" && message.level === "error") {
      this.#fail(message.line ? `Line ${message.line}: ${message.text}` : message.text, source);
    }
  }

  #fail(error: string, source: string): void {
    this.#sandbox?.remove();
    this.#resize(undefined);
    this.#host.replaceChildren(element("pre", "", element("code", "", source)), described(element("samp", "", error), "status"));
  }

  #resize(height: number | undefined): void {
    this.#host.style.height = height ? `${height}px` : "";
  }
}
