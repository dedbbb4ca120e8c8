// `localStorage`, `sessionStorage` and cookies for a page that has no origin. The app keeps them.
import { on, send } from "./channel";
import { asFramesOwn } from "./pausing/own";
import { type Area, byteLength, type Changes, type Items, sizeOf, STORAGE_BYTES } from "./protocol";

const SEND_EVERY_MS = 100;

interface Unheard {
  /** What the page knew the key to hold before. */
  base: string | null;
  /** The serials of the first messages to carry the key, and its latest value. */
  since: number;
  sentIn: number;
}

class Store {
  readonly items: Map<string, string>;
  readonly #area: Area;
  /** The keys whose change the app has not confirmed. */
  readonly #unheard = new Map<string, Unheard>();
  /** The keys that another tab has changed since the page last read them, each with the value that the page knows. */
  readonly #unread = new Map<string, string | null>();
  #serial = 0;
  #bytes: number;
  #changed = false;
  #resting = false;

  constructor(area: Area, items: Items = {}) {
    this.#area = area;
    this.items = new Map(Object.entries(items));
    this.#bytes = sizeOf(items);
  }

  get(key: string): string | undefined {
    this.#unread.delete(key);
    return this.items.get(key);
  }

  set(key: string, value: string): void {
    if (this.items.get(key) === value) return void this.#unread.delete(key);
    const growth = byteLength(key) + byteLength(value) - this.#bytesOf(key);
    // Another tab's keys can take it past the limit, and the page must then be able to make room.
    const isTooMuch = growth > 0 && this.#bytes + growth > STORAGE_BYTES;
    // A `DOMException` has no stack of its own to tell the line.
    if (isTooMuch) throw Object.assign(new DOMException("A preview can store 1 MB.", "QuotaExceededError"), { stack: new Error().stack });
    this.#change(key, value);
  }

  remove(key: string): void {
    if (this.items.has(key)) this.#change(key, null);
  }

  /** Takes another tab's change, unless this page has a newer one on its way. Says whether it did. */
  adopt(key: string, value: string | null): boolean {
    if ((this.items.get(key) ?? null) === value || this.#unheard.has(key)) return false;
    this.#unread.set(key, this.#known(key));
    this.#write(key, value);
    return true;
  }

  heard(serial: number): void {
    for (const [key, { sentIn }] of this.#unheard) if (sentIn <= serial) this.#unheard.delete(key);
  }

  /** A message carries all that is unconfirmed, because the app drops those that come too fast. */
  send(): void {
    if (!this.#changed) return;
    this.#changed = false;
    const unheard = [...this.#unheard];
    const changes = Object.fromEntries(unheard.map(([key]) => [key, this.items.get(key) ?? null]));
    const bases = Object.fromEntries(unheard.map(([key, { base }]) => [key, base]));
    const since = Object.fromEntries(unheard.map(([key, { since }]) => [key, since]));
    send({ type: "storage", area: this.#area, serial: ++this.#serial, changes, bases, since });
  }

  #known(key: string): string | null {
    return (this.#unread.has(key) ? this.#unread : this.items).get(key) ?? null;
  }

  #bytesOf(key: string): number {
    const value = this.items.get(key);
    return value === undefined ? 0 : byteLength(key) + byteLength(value);
  }

  #write(key: string, value: string | null): void {
    this.#bytes -= this.#bytesOf(key);
    if (value === null) this.items.delete(key);
    else this.items.set(key, value);
    this.#bytes += this.#bytesOf(key);
  }

  #change(key: string, value: string | null): void {
    const sentIn = this.#serial + 1;
    this.#unheard.set(key, { base: this.#known(key), since: sentIn, ...this.#unheard.get(key), sentIn });
    this.#unread.delete(key);
    this.#write(key, value);
    this.#changed = true;
    this.#sendSoon();
  }

  #sendSoon(): void {
    if (this.#resting) return;
    this.#resting = true;
    queueMicrotask(() => this.send());
    const wake = () => {
      this.#resting = false;
      if (this.#changed) this.#sendSoon();
    };
    asFramesOwn(() => setTimeout(wake, SEND_EVERY_MS));
  }
}

function webStorage(store: Store): object {
  const { items } = store;
  const methods = {
    get length() {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: unknown) => store.get(String(key)) ?? null,
    setItem: (key: unknown, value: unknown) => store.set(String(key), String(value)),
    removeItem: (key: unknown) => store.remove(String(key)),
    clear: () => items.forEach((_, key) => store.remove(key)),
  };
  // Items are also properties: `localStorage.theme = "dark"`.
  return new Proxy(methods, {
    get: (_, key): unknown => (key in methods ? Reflect.get(methods, key) : store.get(String(key))),
    set: (_, key, value) => (methods.setItem(key, value), true),
    deleteProperty: (_, key) => (methods.removeItem(key), true),
    has: (_, key) => key in methods || items.has(String(key)),
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(String(key)) ? { value: items.get(String(key)), writable: true, enumerable: true, configurable: true } : undefined,
  });
}

/** Each item is `expiry;value`, with the expiry in milliseconds since 1970. */
function cookies(store: Store): PropertyDescriptor {
  return {
    configurable: true,
    get: () =>
      [...store.items]
        .filter(([, item]) => parseFloat(item) > Date.now())
        .map(([name, item]) => (name && `${name}=`) + item.slice(item.indexOf(";") + 1))
        .join("; "),
    set: (cookie: unknown) => {
      const [, name = "", value = "", options = ""] = /^(?:([^=;]*)=)?([^;]*)(.*)/s.exec(String(cookie)) ?? [];
      const age = /;\s*max-age=(-?\d+)/i.exec(options)?.[1];
      const expiry = age ? Date.now() + Number(age) * 1000 : Date.parse(/;\s*expires=([^;]+)/i.exec(options)?.[1] ?? "");
      if (expiry <= Date.now()) store.remove(name.trim());
      else store.set(name.trim(), `${expiry || Infinity};${value.trim()}`);
    },
  };
}

/** Tells the page of another tab's changes, as a browser would. */
function announce(changes: Changes, store: Store, storageArea: object): void {
  for (const [key, newValue] of Object.entries(changes)) {
    const oldValue = store.items.get(key) ?? null;
    if (!store.adopt(key, newValue)) continue;
    const event = new StorageEvent("storage", { key, oldValue, newValue, url: location.href });
    // The constructor takes only the browser's own kind of storage.
    dispatchEvent(Object.defineProperties(event, { storageArea: { value: storageArea }, newValue: { get: () => (store.get(key), newValue) } }));
  }
}

let provided: Store[] = [];

export function provideStorage(kept: Partial<Record<Area, Items>> = {}): void {
  const stores = { local: new Store("local", kept.local), session: new Store("session", kept.session), cookies: new Store("cookies", kept.cookies) };
  provided = Object.values(stores);
  const local = webStorage(stores.local);
  Object.defineProperty(window, "localStorage", { value: local, configurable: true });
  Object.defineProperty(window, "sessionStorage", { value: webStorage(stores.session), configurable: true });
  Object.defineProperty(document, "cookie", cookies(stores.cookies));
  on("storage-heard", ({ area, serial }) => stores[area].heard(serial));
  on("stored-elsewhere", ({ changes }) => announce(changes, stores.local, local));
}

/** Sends at once what would have waited a moment. */
export function sendStorage(): void {
  for (const store of provided) store.send();
}
