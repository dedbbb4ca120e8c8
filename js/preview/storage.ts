// An artifact's storage: `localStorage` on the server, and the rest for as long as this page is open.
import type { Area, Items } from "../frame/protocol";

const SAVE_AFTER_MS = 300;
/** Browsers refuse a request over 64 KB that may outlive its page. */
const KEEPALIVE_BYTES = 60_000;

const stores = new Map<number | null, Store>();

export class Store {
  readonly areas: Record<Area, Items> = { local: {}, session: {}, cookies: {} };
  onFailure?: (message: string) => void;
  readonly #url: string | null;
  #loaded = false;
  #unsaved = false;
  #timer?: number;
  #saving = Promise.resolve();

  private constructor(id: number | null) {
    this.#url = id === null ? null : `/api/app/artifacts/${id}/storage`;
    addEventListener("pagehide", () => void this.#put());
  }

  /** With no id, as on a share link's page, nothing is read from the server or sent to it. */
  static of(id: number | null): Store {
    const store = stores.get(id) ?? new Store(id);
    stores.set(id, store);
    return store;
  }

  /** Another tab may have written since the last run. */
  async load(): Promise<void> {
    await this.#save();
    if (this.#unsaved || !this.#url) return;
    try {
      const response = await fetch(this.#url);
      if (!response.ok) throw new Error(response.statusText);
      this.areas.local = ((await response.json()) as { items: Items }).items;
      this.#loaded = true;
    } catch {
      if (!this.#loaded) this.onFailure?.("The stored data could not be loaded, so changes to it will not be kept.");
    }
  }

  set(area: Area, items: Items): void {
    this.areas[area] = items;
    // A page that began without its data must not write over it.
    if (area !== "local" || !this.#loaded) return;
    this.#unsaved = true;
    this.#timer ??= setTimeout(() => void this.#save(), SAVE_AFTER_MS);
  }

  reset(): void {
    this.#loaded = true;
    for (const area of ["local", "session", "cookies"] as const) this.set(area, {});
  }

  /** One at a time, so that an older write cannot land last. */
  #save(): Promise<void> {
    return (this.#saving = this.#saving.then(() => this.#put()));
  }

  async #put(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#unsaved || !this.#url) return;
    this.#unsaved = false;
    const body = new Blob([JSON.stringify({ items: this.areas.local })], { type: "application/json" });
    const response = await fetch(this.#url, { method: "PUT", body, keepalive: body.size < KEEPALIVE_BYTES }).catch(() => null);
    if (response?.ok) return;
    this.#unsaved = true;
    this.onFailure?.("The page's data could not be saved.");
  }
}
