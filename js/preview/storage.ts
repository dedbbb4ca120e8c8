// An artifact's storage as this tab knows it: `localStorage` from the server, and the rest for as long as this page is open.
import { type Area, AREAS, type Changes, type Items, sizeOf, STORAGE_BYTES } from "../frame/protocol";
import { merged } from "./merge";
import { type Clash, Sync } from "./sync";
import { type Change, UNSEEN } from "./unsaved";

/** A frame keeps to the limit by itself. This bounds one that does not, with room for what other tabs wrote. */
const MOST_BYTES = 2 * STORAGE_BYTES;
/** How long a page that has its data already waits to hear of other tabs' changes before it starts. */
const PATIENCE_MS = 1000;

/** A running page that shows this storage. */
export interface Reader {
  /** Another tab, or another preview of the artifact, has changed these keys. */
  changed(changes: Changes): void;
  /** What the page started with has been replaced, so it must start again. */
  outdated(): void;
}

const stores = new Map<number | null, Store>();

function differences(before: Map<string, string>, now: Map<string, string>): Changes {
  const keys = [...new Set([...before.keys(), ...now.keys()])].filter((key) => before.get(key) !== now.get(key));
  return Object.fromEntries(keys.map((key) => [key, now.get(key) ?? null]));
}

function withChanges(items: Map<string, string>, changes: [string, string | null][]): Map<string, string> {
  const changed = new Map(items);
  for (const [key, value] of changes) {
    if (value === null) changed.delete(key);
    else changed.set(key, value);
  }
  return changed;
}

/** It fires `status` when its size, or whether it is saved, may have changed. */
export class Store extends EventTarget {
  readonly #areas: Record<Area, Map<string, string>> = { local: new Map(), session: new Map(), cookies: new Map() };
  readonly #readers = new Set<Reader>();
  readonly #sync?: Sync;

  private constructor(id: number | null) {
    super();
    if (id === null) return;
    this.#sync = new Sync(id, {
      received: (items, isLate) => this.#receive(items, isLate),
      statusChanged: () => this.dispatchEvent(new Event("status")),
    });
    this.#areas.local = this.#withUnsaved(new Map());
    document.addEventListener("visibilitychange", () => document.hidden || !this.#readers.size || void this.refresh());
  }

  /** With no id, as on a share link's page, nothing is read from the server or sent to it. */
  static of(id: number | null): Store {
    const store = stores.get(id) ?? new Store(id);
    stores.set(id, store);
    return store;
  }

  get areas(): Record<Area, Items> {
    const { local, session, cookies } = this.#areas;
    return { local: Object.fromEntries(local), session: Object.fromEntries(session), cookies: Object.fromEntries(cookies) };
  }

  get bytes(): number {
    return sizeOf(Object.fromEntries(this.#areas.local));
  }

  get hasConflict(): boolean {
    return this.#sync?.trouble?.outcome === "conflict";
  }

  get clashes(): Record<string, Clash> {
    return this.#sync?.clashes ?? {};
  }

  /** What the user must know about the state of the data, if anything. */
  get warning(): string | null {
    const sync = this.#sync;
    if (!sync?.trouble) return null;
    if (sync.trouble.outcome === "deleted") return "This artifact has been deleted, so the page's data is not saved.";
    if (!sync.hasUnsaved) return sync.isLoaded ? null : "The page's stored data could not be loaded. Tandem keeps trying.";
    if (sync.trouble.outcome === "conflict") return "The page's changes are not saved, because they would replace other stored data.";
    if (sync.trouble.outcome === "refused") return `The page's changes are not saved. ${sync.trouble.reason}`;
    const until = sync.unsaved.isKept ? "This browser keeps them until the server is back." : "Keep this tab open until the server is back.";
    return `The page's changes are not saved yet. ${until}`;
  }

  /** Saves what is unsaved, and learns what other tabs have written. */
  async refresh(): Promise<void> {
    await this.#sync?.exchange();
  }

  /** Refreshes, and settles when a page may start. A server that hangs holds up only the first start. */
  ready(): Promise<void> {
    const refreshed = this.refresh();
    if (!this.#sync?.isLoaded) return refreshed;
    return Promise.race([refreshed, new Promise<void>((resume) => setTimeout(resume, PATIENCE_MS))]);
  }

  follow(reader: Reader, until: AbortSignal): void {
    this.#readers.add(reader);
    until.addEventListener("abort", () => this.#readers.delete(reader));
  }

  /** `bases` has the values that the writer made its changes from, which may have been replaced since. */
  change(area: Area, changes: Changes, writer?: Reader, bases: Changes = {}): void {
    const before = this.#areas[area];
    const known = new Map(Object.entries(bases));
    const made = Object.entries(changes).map(([key, value]) => [key, area === "local" ? this.#overLatest(key, value, known.get(key)) : { value, base: null }] as const);
    const now = withChanges(before, made.map(([key, { value }]) => [key, value]));
    const changed = differences(before, now);
    if (!Object.keys(changed).length || sizeOf(Object.fromEntries(now)) > MOST_BYTES) return;
    this.#areas[area] = now;
    if (area !== "local") return;
    this.#sync?.change(new Map(made.filter(([key]) => Object.hasOwn(changed, key))));
    for (const reader of this.#readers) if (reader !== writer) reader.changed(changed);
    this.dispatchEvent(new Event("status"));
  }

  /** Tells a writer of the keys that do not hold what it wrote, as after a merge. */
  correct(writer: Reader, written: Changes): void {
    const held = Object.keys(written).map((key) => [key, this.#areas.local.get(key) ?? null] as const);
    const others = held.filter(([key, value]) => value !== written[key]);
    if (others.length) writer.changed(Object.fromEntries(others));
  }

  resolveConflict(keep: "mine" | "stored"): void {
    this.#sync?.resolveConflict(keep);
  }

  /** Removes every key, also those that other tabs have written since. Says whether it could tell which there are. */
  async reset(): Promise<boolean> {
    if (this.hasConflict) this.resolveConflict("stored");
    await this.refresh();
    for (const area of AREAS) this.change(area, differences(this.#areas[area], new Map()));
    return this.#sync?.isLoaded ?? true;
  }

  /** A change that was made from `known`, as one of the value that this tab has now. */
  #overLatest(key: string, value: string | null, known?: string | null): Change {
    const latest = this.#areas.local.get(key) ?? null;
    // A page that started without its data may write samples, which do not belong among the real rows.
    if (latest === null && this.#sync?.isLoaded === false) return { value, base: UNSEEN };
    if (known === undefined || known === latest) return { value, base: latest };
    const both = merged(known, value, latest);
    return both === undefined ? { value, base: UNSEEN } : { value: both, base: latest };
  }

  #withUnsaved(stored: Map<string, string>): Map<string, string> {
    const unsaved = [...(this.#sync?.unsaved.changes ?? [])];
    return withChanges(stored, unsaved.map(([key, { value }]) => [key, value]));
  }

  #receive(stored: Map<string, string>, isLate: boolean): void {
    const items = this.#withUnsaved(stored);
    const changes = differences(this.#areas.local, items);
    this.#areas.local = items;
    if (!Object.keys(changes).length) return;
    // A page that started without its data has an empty list in memory, and would save that over the real one.
    for (const reader of [...this.#readers]) {
      if (isLate) reader.outdated();
      else reader.changed(changes);
    }
  }
}
