// `localStorage`, `sessionStorage` and cookies for a page that has no origin. The app keeps them.
import { send } from "./channel";
import { type Area, byteLength, type Items, sizeOf, STORAGE_BYTES } from "./protocol";

const SEND_EVERY_MS = 100;

class Store {
  readonly items: Map<string, string>;
  readonly #area: Area;
  #bytes: number;
  #changed = false;
  #resting = false;

  constructor(area: Area, items: Items = {}) {
    this.#area = area;
    this.items = new Map(Object.entries(items));
    this.#bytes = sizeOf(items);
    addEventListener("beforeunload", () => this.#send());
  }

  set(key: string, value: string): void {
    const bytes = this.#bytes - this.#bytesOf(key) + byteLength(key) + byteLength(value);
    // A `DOMException` has no stack of its own to tell the line.
    if (bytes > STORAGE_BYTES) throw Object.assign(new DOMException("A preview can store 1 MB.", "QuotaExceededError"), { stack: new Error().stack });
    this.#bytes = bytes;
    this.items.set(key, value);
    this.#change();
  }

  remove(key: string): void {
    this.#bytes -= this.#bytesOf(key);
    if (this.items.delete(key)) this.#change();
  }

  #bytesOf(key: string): number {
    const value = this.items.get(key);
    return value === undefined ? 0 : byteLength(key) + byteLength(value);
  }

  #change(): void {
    this.#changed = true;
    if (this.#resting) return;
    this.#resting = true;
    queueMicrotask(() => this.#send());
    setTimeout(() => {
      this.#resting = false;
      if (this.#changed) this.#change();
    }, SEND_EVERY_MS);
  }

  #send(): void {
    if (this.#changed) send({ type: "storage", area: this.#area, items: Object.fromEntries(this.items) });
    this.#changed = false;
  }
}

function webStorage(store: Store): object {
  const { items } = store;
  const methods = {
    get length() {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: unknown) => items.get(String(key)) ?? null,
    setItem: (key: unknown, value: unknown) => store.set(String(key), String(value)),
    removeItem: (key: unknown) => store.remove(String(key)),
    clear: () => items.forEach((_, key) => store.remove(key)),
  };
  // Items are also properties: `localStorage.theme = "dark"`.
  return new Proxy(methods, {
    get: (_, key): unknown => (key in methods ? Reflect.get(methods, key) : items.get(String(key))),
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

export function provideStorage(kept: Partial<Record<Area, Items>> = {}): void {
  for (const area of ["local", "session"] as const) {
    Object.defineProperty(window, `${area}Storage`, { value: webStorage(new Store(area, kept[area])), configurable: true });
  }
  Object.defineProperty(document, "cookie", cookies(new Store("cookies", kept.cookies)));
}
