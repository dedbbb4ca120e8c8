// Changes to a page's `localStorage` that the server does not have yet. They are copied to this browser's
// storage, where the next tab to open the artifact finds them.

export interface Change {
  /** `null` removes the key. */
  value: string | null;
  /** What the tab believed the server to hold, which later tells whether someone else has written since. */
  base: string | null;
  /** It was sent with no answer, so the server may have held a later value than `base`. */
  mayHaveArrived?: boolean;
}

/** The base of a change that was made without reading the stored value, so that it clashes with any. */
export const UNSEEN = "\0";

const isValue = (value: unknown) => value === null || typeof value === "string";

function isEntry(entry: unknown): entry is [string, Change] {
  if (!Array.isArray(entry) || typeof entry[0] !== "string") return false;
  const { value, base } = Object(entry[1]) as Record<string, unknown>;
  return isValue(value) && isValue(base);
}

export class Unsaved {
  readonly changes: Map<string, Change>;
  /** Whether they would outlive this page. The browser's storage may be full or forbidden, or hold another tab's change of the same key. */
  isKept = true;
  readonly #key: string;
  /** What this tab has put in the browser's copy, or taken over from it. */
  #copied: Map<string, Change>;

  constructor(artifact: number) {
    this.#key = `tandem.unsaved.preview.${artifact}`;
    this.changes = this.#read();
    this.#copied = new Map(this.changes);
  }

  add(changes: Map<string, Change>): void {
    for (const [key, { value, base }] of changes) {
      const earlier = this.changes.get(key);
      this.changes.set(key, { ...earlier, value, base: earlier && base !== UNSEEN ? earlier.base : base });
    }
    this.#write();
  }

  mark(keys: string[], mayHaveArrived: boolean): void {
    for (const key of keys) {
      const change = this.changes.get(key);
      if (change) this.changes.set(key, { ...change, mayHaveArrived });
    }
    this.#write();
  }

  /** These are saved or given up. A key that has changed again since stays, with the saved value as its base. */
  settle(settled: Map<string, Change>): void {
    for (const [key, { value }] of settled) {
      const latest = this.changes.get(key);
      if (latest?.value === value) this.changes.delete(key);
      else if (latest && latest.base !== UNSEEN) this.changes.set(key, { value: latest.value, base: value });
    }
    this.#write();
  }

  /** Those that have changed again since these count as made from them. */
  follow(earlier: Map<string, Change>): void {
    this.settle(new Map([...earlier].filter(([key, { value }]) => this.changes.get(key)?.value !== value)));
  }

  /** The changes have been found to go with what is stored, or been merged with it, so from now on they count as made from it. */
  rebase(stored: Map<string, string>, merges: Map<string, string>): void {
    for (const [key, { value }] of this.changes) this.changes.set(key, { value: merges.get(key) ?? value, base: stored.get(key) ?? null });
    if (merges.size) this.#write();
  }

  #read(): Map<string, Change> {
    try {
      return new Map((JSON.parse(localStorage.getItem(this.#key) ?? "[]") as unknown[]).filter(isEntry));
    } catch {
      return new Map();
    }
  }

  /** Every tab shares the one copy, so what the others have put in it is left there. */
  #write(): void {
    const copy = this.#read();
    for (const [key, { value }] of [...this.#copied, ...this.changes]) if (copy.get(key)?.value === value) copy.delete(key);
    const free = new Map([...this.changes].filter(([key]) => !copy.has(key)));
    for (const [key, change] of free) copy.set(key, change);
    try {
      if (copy.size) localStorage.setItem(this.#key, JSON.stringify([...copy]));
      else localStorage.removeItem(this.#key);
      this.#copied = free;
      this.isKept = free.size === this.changes.size;
    } catch {
      this.isKept = false;
    }
  }
}
