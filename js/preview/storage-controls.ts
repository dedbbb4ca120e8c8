// What a preview shows of its storage: how much there is, whether it is saved, and the way to reset it.
import { button, element } from "./dom";
import { saveAs } from "./download";
import type { Notices } from "./notices";
import type { Questions } from "./questions";
import type { Store } from "./storage";

export class StorageControls {
  readonly size = element("span", "preview-stored");
  readonly reset: HTMLButtonElement;
  readonly #store: Store;
  readonly #notices: Notices;
  readonly #questions: Questions;
  #withdrawReset?: () => void;
  #withdrawConflict?: () => void;

  constructor(store: Store, notices: Notices, questions: Questions, reset: () => void, life: AbortSignal) {
    this.#store = store;
    this.#notices = notices;
    this.#questions = questions;
    this.reset = button("button small", () => this.#askToReset(reset), "Reset storage");
    store.addEventListener("status", () => this.#show(), { signal: life });
    this.#show();
  }

  #show(): void {
    const kilobytes = Math.ceil(this.#store.bytes / 1000);
    this.size.textContent = kilobytes ? `${kilobytes} KB of 1 MB stored` : "";
    this.#notices.pin(this.#store.warning);
    if (this.#store.hasConflict) {
      this.#withdrawConflict ??= this.#askWhichToKeep();
    } else {
      this.#withdrawConflict?.();
      this.#withdrawConflict = undefined;
    }
  }

  #askToReset(reset: () => void): void {
    this.#withdrawReset?.();
    this.#withdrawReset = this.#questions.choose("Reset this page's storage?", "All that the page has stored is deleted, for every version of it. This cannot be undone.", [
      { label: "Cancel" },
      { label: "Reset", look: "danger", choose: reset },
    ]);
    this.#questions.focus();
  }

  #askWhichToKeep(): () => void {
    const keep = (side: "mine" | "stored") => () => {
      this.#withdrawConflict = undefined;
      this.#store.resolveConflict(side);
    };
    const download = () => {
      saveAs(JSON.stringify(this.#store.clashes, null, 2), "page-data.json");
      this.#withdrawConflict = this.#askWhichToKeep();
      this.#questions.focus();
    };
    const text = "Another tab or person has changed the same data, and the two cannot be merged. The one that you do not keep is lost, unless you download both first.";
    return this.#questions.choose("Which data should the page keep?", text, [
      { label: "Download both", choose: download },
      { label: "The stored data", choose: keep("stored") },
      { label: "My changes", choose: keep("mine") },
    ]);
  }
}
