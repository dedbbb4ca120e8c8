// One run of an artifact: gives the frame its job and storage, and remembers a run that got stuck.
import type { Area, FromFrame, StorageMessage, ToFrame } from "../frame/protocol";
import { dataOf } from "../frame/tables";
import { isRemembered, remember } from "./remembered";
import { Sandbox } from "./sandbox";
import { type Reader, Store } from "./storage";
import { isPicture, type Subject } from "./subject";
import { isDark } from "./theme";
import { newWrites } from "./writes";

export interface Watcher {
  hear(message: FromFrame): void;
  lost(how: "stuck" | "left"): void;
  /** The page must start again, because the data that it started with has been replaced. */
  outdated(): void;
}

// Set before a run, and cleared once it answers: a page that freezes the tab leaves it behind.
const mark = ({ id, name, version, mode }: Subject) => `preview-stuck.${id ?? name}.${version}.${mode}`;

export const wasStuck = (subject: Subject): boolean => isRemembered(mark(subject));

export class Run {
  /** The library files that it has loaded. */
  readonly used = new Set<string>();
  readonly #store?: Store;
  readonly #subject: Subject;
  readonly #life = new AbortController();
  readonly #lastStored = new Map<Area, StorageMessage>();
  #sandbox?: Sandbox;

  constructor(stage: Element, subject: Subject, watcher: Watcher) {
    this.#subject = subject;
    if (!isPicture(subject)) this.#store = Store.of(subject.id);
    addEventListener("pagehide", () => this.#unmarkIfWell(), { signal: this.#life.signal });
    void Promise.resolve(this.#store?.ready()).then(() => this.#life.signal.aborted || this.#open(stage, watcher));
  }

  tell(message: ToFrame): void {
    this.#sandbox?.tell(message);
  }

  retitle(title: string): void {
    if (this.#sandbox) this.#sandbox.frame.title = title;
  }

  stop(): void {
    this.#unmarkIfWell();
    this.#life.abort();
    this.#sandbox?.remove();
    this.#sandbox = undefined;
  }

  #open(stage: Element, watcher: Watcher): void {
    const { kind, source, name, mode } = this.#subject;
    remember(mark(this.#subject), true);
    const reader: Reader = {
      changed: (changes) => this.tell({ type: "stored-elsewhere", changes }),
      outdated: () => watcher.outdated(),
    };
    this.#store?.follow(reader, this.#life.signal);
    this.#sandbox = new Sandbox(stage, name, {
      job: () => ({ kind, source, data: dataOf(this.#subject.data), attended: true, dark: isDark(), storage: this.#store?.areas }),
      health: (well) => remember(mark(this.#subject), !well),
      lost: (how) => watcher.lost(how),
      hear: (message) => {
        if (message.type === "uses") this.used.add(message.file);
        // A page that reloads itself counts its messages anew.
        if (message.type === "ready") this.#lastStored.clear();
        // Half-typed code must not write over real data.
        if (message.type === "storage" && mode !== "draft") this.#keep(message, reader);
        watcher.hear(message);
      },
    });
  }

  #keep(message: StorageMessage, reader: Reader): void {
    const { area, serial } = message;
    const { changes, bases } = newWrites(message, this.#lastStored.get(area));
    this.#lastStored.set(area, message);
    this.#store?.change(area, changes, reader, bases);
    this.tell({ type: "storage-heard", area, serial });
    // Only now, as a frame takes no value for a key whose change is unconfirmed.
    if (area === "local") this.#store?.correct(reader, message.changes);
  }

  #unmarkIfWell(): void {
    if (this.#sandbox?.isAnswering) remember(mark(this.#subject), false);
  }
}
