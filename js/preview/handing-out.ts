// Copies or saves what a page hands out: at once if the user has just clicked in that page, and otherwise once they agree.
import { saveAs } from "./download";
import type { Questions } from "./questions";

/** How long a browser counts a click as recent. */
const ACTIVE_MS = 5000;
/** A click is good for one file. */
const BETWEEN_SAVES_MS = 1000;
const HARMLESS = /\.(csv|tsv|txt|md|json|xml|ics|png|jpe?g|gif|webp|svg|pdf|wav|webm|xlsx)$/i;

// The app hears no input that goes to a frame, so this is the last that did not.
let ownInputAt = -Infinity;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (ownInputAt = performance.now()), true);

export class HandingOut {
  #savedAt = -Infinity;
  #withdraw?: () => void;

  constructor(
    readonly stage: HTMLElement,
    readonly questions: Questions,
  ) {}

  copy(text: string): void {
    const ask = () => this.#ask("Copy this text?", text.length > 300 ? `${text.slice(0, 300)}…` : text, "Copy", () => void window.tandem.copy(text));
    if (this.#wasClicked()) window.tandem.copy(text).catch(ask);
    else ask();
  }

  save(blob: Blob, given: string): void {
    const name = given.replace(/[^\p{L}\p{N}_ .()-]+/gu, "-").replace(/^[. ]+|[. ]+$/g, "") || "download";
    const isFirst = performance.now() - this.#savedAt > BETWEEN_SAVES_MS;
    this.#savedAt = performance.now();
    if (this.#wasClicked() && isFirst && HARMLESS.test(name)) saveAs(blob, name);
    else this.#ask("Save this file?", name, "Save", () => saveAs(blob, name));
  }

  /** A page can take the focus, but not the pointer, and a click in the app counts as recent for it too. */
  #wasClicked(): boolean {
    const frame = this.stage.querySelector("iframe");
    const mayBeTheApps = performance.now() - ownInputAt < ACTIVE_MS;
    return navigator.userActivation.isActive && document.activeElement === frame && (!mayBeTheApps || Boolean(frame?.matches(":hover")));
  }

  #ask(title: string, text: string, label: string, choose: () => void): void {
    this.#withdraw?.();
    this.#withdraw = this.questions.choose(title, text, [{ label: "Cancel" }, { label, look: "primary", choose }]);
  }
}
