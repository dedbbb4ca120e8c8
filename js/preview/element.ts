// `<tandem-preview>`, as little of it as the first load needs.
import type { Preview } from "./preview";

/** Until the page is hydrated, the element must have no children, and nobody hears its events. */
async function hydrated(): Promise<void> {
  while (!document.body.hasAttribute("data-ready")) {
    await new Promise((resume) => new MutationObserver(resume).observe(document.body, { attributeFilter: ["data-ready"] }));
  }
}

export function definePreview(load: () => Promise<typeof import("./preview")>): void {
  class PreviewElement extends HTMLElement {
    static observedAttributes = ["kind", "source", "data", "name", "artifact-id", "version", "mode"];
    #preview?: Preview;
    /** The attributes that it was mounted for. Others change in place. */
    #mountedAs = "";

    connectedCallback(): void {
      void this.#refresh();
    }

    attributeChangedCallback(): void {
      if (this.#preview) void this.#refresh();
    }

    disconnectedCallback(): void {
      this.#preview?.dispose();
      this.#preview = undefined;
      this.replaceChildren();
    }

    // Attributes are set one by one, and have all been set by the time this goes on.
    async #refresh(): Promise<void> {
      const [module] = await Promise.all([load().catch(() => null), hydrated()]);
      if (!this.isConnected) return;
      if (!module) return this.replaceChildren("The preview could not be loaded. Reload the page to try again.");
      const identity = ["kind", "mode", "artifact-id"].map((name) => this.getAttribute(name)).join();
      if (this.#preview && identity === this.#mountedAs) return this.#preview.update();
      this.disconnectedCallback();
      this.#mountedAs = identity;
      this.#preview = module.mount(this);
    }
  }
  customElements.define("tandem-preview", PreviewElement);
}
