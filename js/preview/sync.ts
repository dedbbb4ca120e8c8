// Keeps an artifact's `localStorage` in step with the server: sends what this tab has changed, key by key,
// learns what other tabs have, and tries again until the server answers.
import { merged } from "./merge";
import { type Failure, fetchItems, type Reply, sendChanges } from "./storage-requests";
import { type Change, Unsaved, UNSEEN } from "./unsaved";

const SAVE_AFTER_MS = 300;
/** A save that takes longer is shown as unsaved, although it has not failed yet. */
const SLOW_MS = 2000;
const RETRY_MS = { first: 1000, longest: 5000 };

export interface Follower {
  /** All that the server holds. `isLate` when pages may have started without it. */
  received(items: Map<string, string>, isLate: boolean): void;
  statusChanged(): void;
}

/** The two values of a key that cannot be merged. `null` is a key that was removed. */
export interface Clash {
  mine: string | null;
  stored: string | null;
}

export class Sync {
  trouble: Failure | null = null;
  /** Whether the server's items have been seen. Until then nothing is sent, as it could replace them. */
  isLoaded = false;
  readonly unsaved: Unsaved;
  readonly #artifact: number;
  readonly #follower: Follower;
  /** What the server holds for each key that is in conflict. */
  #conflicts = new Map<string, string | null>();
  #exchanges = Promise.resolve();
  /** What was sent with no answer, and so may be what the server holds. */
  #unanswered: Map<string, Change>[] = [];
  #onItsWay?: Map<string, Change>;
  #timer?: number;
  #retryMs = RETRY_MS.first;

  constructor(artifact: number, follower: Follower) {
    this.#artifact = artifact;
    this.#follower = follower;
    this.unsaved = new Unsaved(artifact);
    addEventListener("online", () => this.trouble && void this.exchange());
    addEventListener("pagehide", () => this.isLoaded && !this.#conflicts.size && this.hasUnsaved && this.#sendLast());
    addEventListener("beforeunload", (event) => this.hasUnsaved && !this.unsaved.isKept && event.preventDefault());
  }

  get hasUnsaved(): boolean {
    return this.unsaved.changes.size > 0;
  }

  get clashes(): Record<string, Clash> {
    return Object.fromEntries([...this.#conflicts].map(([key, stored]) => [key, { mine: this.unsaved.changes.get(key)?.value ?? null, stored }]));
  }

  change(changes: Map<string, Change>): void {
    this.unsaved.add(changes);
    this.#timer ??= setTimeout(() => void this.exchange(), SAVE_AFTER_MS);
  }

  /** Sends what is unsaved, and learns what the server holds. One at a time, so that an older write cannot land last. */
  exchange(): Promise<void> {
    return (this.#exchanges = this.#exchanges.then(() => this.#exchangeNow()));
  }

  resolveConflict(keep: "mine" | "stored"): void {
    const { changes } = this.unsaved;
    for (const [key, stored] of this.#conflicts) {
      const mine = changes.get(key);
      if (mine && keep === "mine") changes.set(key, { value: mine.value, base: stored });
      else if (mine) this.unsaved.settle(new Map([[key, mine]]));
    }
    void this.exchange();
  }

  async #exchangeNow(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const slow = setTimeout(() => this.hasUnsaved && this.#report(this.trouble ?? { outcome: "unreachable" }), SLOW_MS);
    const trouble = await (!this.isLoaded || this.#conflicts.size ? this.#load() : this.#update());
    clearTimeout(slow);

    if (trouble?.outcome === "deleted") this.unsaved.settle(new Map(this.unsaved.changes));
    if (trouble?.outcome === "unreachable") this.#retryLater();
    else this.#retryMs = RETRY_MS.first;
    this.#report(trouble);
  }

  async #load(): Promise<Failure | null> {
    const reply = await fetchItems(this.#artifact);
    if (reply.outcome !== "done") return reply;
    const overtaken = this.#overtakenBy(reply.items);
    const merges = this.#mergesWith(overtaken);
    this.#conflicts = new Map([...overtaken].filter(([key]) => !merges.has(key)));
    // No merge is taken until the page can be told of it, or the page's next change would undo it.
    if (this.#conflicts.size) return { outcome: "conflict" };
    const isLate = this.isLoaded ? this.trouble?.outcome === "conflict" : this.trouble !== null;
    this.isLoaded = true;
    this.unsaved.rebase(reply.items, merges);
    this.#follower.received(reply.items, isLate);
    return this.hasUnsaved ? this.#update() : null;
  }

  async #update(): Promise<Failure | null> {
    const reply = await (this.hasUnsaved ? this.#send() : fetchItems(this.#artifact));
    if (reply.outcome === "conflict") return this.#load();
    // Someone who may not write still follows what the others do.
    const seen = reply.outcome === "refused" && this.hasUnsaved ? await fetchItems(this.#artifact) : reply;
    if (seen.outcome === "done") this.#follower.received(seen.items, false);
    return reply.outcome === "done" ? null : reply;
  }

  async #send(): Promise<Reply> {
    const sent = new Map(this.unsaved.changes);
    const firstSent = [...sent.keys()].filter((key) => !sent.get(key)?.mayHaveArrived);
    this.#onItsWay = sent;
    this.unsaved.mark(firstSent, true);
    const reply = await sendChanges(this.#artifact, sent);
    this.#onItsWay = undefined;
    if (reply.outcome !== "unreachable") this.unsaved.mark(firstSent, false);
    if (reply.outcome === "done") this.unsaved.settle(sent);
    if (reply.outcome === "done") this.#unanswered = [];
    if (reply.outcome === "unreachable") this.#unanswered = [...this.#unanswered.slice(-10), sent];
    return reply;
  }

  /** As the tab closes, there is no time to wait for the save before. So that one is taken to have arrived. */
  #sendLast(): void {
    if (this.#onItsWay) this.unsaved.follow(this.#onItsWay);
    void this.#send();
  }

  /** The server's side of each key where it holds neither what a change started from nor what it came to. */
  #overtakenBy(items: Map<string, string>): Map<string, string | null> {
    const overtaken = new Map<string, string | null>();
    for (const [key, { value, base }] of this.unsaved.changes) {
      const stored = items.get(key) ?? null;
      const isOwn = base !== UNSEEN && this.#unanswered.some((sent) => sent.get(key)?.value === stored);
      const isFree = base === UNSEEN && stored === null;
      if (stored !== base && stored !== value && !isOwn && !isFree) overtaken.set(key, stored);
    }
    return overtaken;
  }

  #mergesWith(stored: Map<string, string | null>): Map<string, string> {
    const merges = new Map<string, string>();
    for (const [key, { value, base, mayHaveArrived }] of this.unsaved.changes) {
      // From the wrong base, a row that someone has deleted since would come back.
      const both = stored.has(key) && base !== UNSEEN && !mayHaveArrived ? merged(base, value, stored.get(key) ?? null) : undefined;
      if (both !== undefined) merges.set(key, both);
    }
    return merges;
  }

  #retryLater(): void {
    if (this.isLoaded && !this.hasUnsaved) return;
    this.#timer ??= setTimeout(() => void this.exchange(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, RETRY_MS.longest);
  }

  #report(trouble: Failure | null): void {
    this.trouble = trouble;
    this.#follower.statusChanged();
  }
}
