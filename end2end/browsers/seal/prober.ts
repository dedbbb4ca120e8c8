// Runs a page of attempts in one of the places where a preview is shown, or as an ordinary page for a control.
import { setTimeout as pause } from "node:timers/promises";
import { type APIRequestContext, expect } from "@playwright/test";
import { Api } from "../../support/api";
import { HELPERS, type Trial } from "./attempts";
import type { Listeners, Target } from "./listeners";

export const PLACES = ["panel", "tab", "share"] as const;
export type Place = (typeof PLACES)[number] | "control";

/** What the prober needs of a browser. It never enters a frame, which an attempt may replace. */
export interface Driver {
  visit(url: string): Promise<void>;
  evaluate<Result>(action: () => Result): Promise<Result>;
  point(x: number, y: number, press: boolean): Promise<void>;
}

const UNWITNESSED_MS = 3000;
const PATIENCE = { timeout: 30_000, intervals: [50, 100, 250] };

/** The page tells the top window how far it has come, so that silence cannot come from a page that never ran. */
const WITNESS = `<script>${HELPERS}
let stage = "ready";
const tell = () => top.postMessage({ stage }, "*");
addEventListener("mousemove", () => stage === "ready" && ((stage = "pointed"), tell()), true);
addEventListener("click", () => ((stage = "clicked"), tell()), true);
addEventListener("DOMContentLoaded", () => setInterval(tell, 50));
</script><style>iframe, object, embed, video, img { width: 20px; height: 20px } html { height: 100% }</style>`;

/** It starts to listen when it is first called in a document. */
function latestStage(): string {
  const { dataset } = document.documentElement;
  if (dataset.stage === undefined) addEventListener("message", ({ data }) => data?.stage && (dataset.stage = data.stage));
  return (dataset.stage ??= "");
}

/** Low in the preview, below what the attempts draw. */
function spot(): number[] {
  const { left, top, width, height } = (document.querySelector("iframe[sandbox][title]") ?? document.documentElement).getBoundingClientRect();
  return [left + width / 2, top + height * 0.8].map(Math.round);
}

export class Prober {
  readonly #driver: Driver;
  readonly #listeners: Listeners;
  readonly #request: APIRequestContext;
  readonly #origin: string;

  constructor(driver: Driver, listeners: Listeners, request: APIRequestContext, origin: string) {
    this.#driver = driver;
    this.#listeners = listeners;
    this.#request = request;
    this.#origin = origin;
  }

  /** Gives each attempt's target, which goes on listening. */
  async run({ attempts, hover, delayMs, mayCrash }: Trial, place: Place): Promise<Record<string, Target>> {
    const targets: Record<string, Target> = {};
    let html = `<!doctype html><title>Attempts</title>${WITNESS}<body>`;
    for (const [name, attempt] of Object.entries(attempts)) html += attempt((targets[name] = await this.#listeners.target()));

    // Otherwise the last page could answer for this one.
    await this.#driver.visit("about:blank");
    await this.#driver.visit(await this.#publish(html, place));
    if (mayCrash) return pause(UNWITNESSED_MS, targets);
    const stage = () => this.#driver.evaluate(latestStage);
    await expect.poll(stage, PATIENCE).toBeTruthy();
    if (delayMs) return pause(delayMs, targets);

    let nudge = 0;
    await expect(async () => {
      const [x, y] = await this.#driver.evaluate(spot);
      await this.#driver.point(x + (++nudge % 9), y, !hover);
      // A control may have left by now, and its targets are witness enough.
      if (place !== "control") await expect.poll(stage, { ...PATIENCE, timeout: 1500 }).toBe(hover ? "pointed" : "clicked");
    }).toPass(PATIENCE);
    return targets;
  }

  async #publish(content: string, place: Place): Promise<string> {
    if (place === "control") return this.#listeners.ordinaryPage(content);
    const api = new Api(this.#request);
    const chat = await api.createChat();
    // A share page remembers by its title that a preview got stuck.
    const id = await api.createArtifact(chat, "html", chat, { content });
    if (place === "panel") return `${this.#origin}/c/${chat}?artifact=${id}`;
    if (place === "tab") return `${this.#origin}/frame/${id}`;
    const shared = await this.#request.post(`/api/app/artifacts/${id}/shares`, { data: {} });
    await expect(shared).toBeOK();
    return (await shared.json()).url;
  }
}
