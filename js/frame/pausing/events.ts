// Keeps an event going across a question. The browser has finished with it by the time of the answer, so
// its default action is put off, and what its listeners then decide is noted here.
import { canPutOff, doDefault } from "./default-actions";
import { Field } from "./fields";
import { afterwards } from "./standstill";

/** An event at one of its listeners. */
export interface Visit {
  event: Event;
  currentTarget: EventTarget | null;
}

let current: Visit | undefined;
const held = new WeakMap<Event, HeldEvent>();

class HeldEvent {
  readonly #event: Event;
  readonly #field: Field | undefined;
  readonly #isPutOff: boolean;
  readonly #standIns: PropertyDescriptorMap;
  #prevented: boolean;
  #currentTarget: EventTarget | null = null;
  #stopped: "no" | "at once" | { after: EventTarget | null } = "no";

  constructor(event: Event) {
    this.#event = event;
    this.#field = Field.of(event);
    this.#prevented = event.defaultPrevented;
    this.#isPutOff = event.cancelable && !event.defaultPrevented && canPutOff(event);
    if (this.#isPutOff) event.preventDefault();

    const path = event.composedPath();
    const method = (value: () => unknown) => ({ value, configurable: true });
    const getter = (get: () => unknown) => ({ get, configurable: true });
    this.#standIns = {
      currentTarget: getter(() => this.#currentTarget),
      defaultPrevented: getter(() => this.#prevented),
      composedPath: method(() => path),
      preventDefault: method(() => void (this.#prevented = event.cancelable)),
      stopPropagation: method(() => void (this.#stopped = { after: this.#currentTarget })),
      stopImmediatePropagation: method(() => void (this.#stopped = "at once")),
    };
  }

  reaches(target: EventTarget | null): boolean {
    return this.#stopped === "no" || (this.#stopped !== "at once" && this.#stopped.after === target);
  }

  /** Makes the event look as it did at that listener. */
  returnTo({ currentTarget }: Visit): void {
    this.#currentTarget = currentTarget;
    Object.defineProperties(this.#event, this.#standIns);
    this.#field?.showAsAsked();
  }

  readonly release = (): void => {
    held.delete(this.#event);
    current = undefined;
    for (const name of Object.keys(this.#standIns)) Reflect.deleteProperty(this.#event, name);
    const isLeftToBrowser = this.#field?.settle() ?? true;
    if (this.#isPutOff && !this.#prevented && isLeftToBrowser) doDefault(this.#event);
  };
}

function hold(event: Event): HeldEvent {
  const kept = held.get(event) ?? new HeldEvent(event);
  held.set(event, kept);
  afterwards(kept.release);
  return kept;
}

export function during<Result>(visit: Visit | undefined, listener: () => Result): Result {
  const outer = current;
  current = visit;
  try {
    return listener();
  } finally {
    current = outer;
  }
}

/** Holds the event whose listener is about to wait. Call what it gives before that listener goes on. */
export function holdEvent(visit = current): () => void {
  if (!visit) return () => (current = undefined);
  const kept = hold(visit.event);
  return () => {
    current = visit;
    kept.returnTo(visit);
  };
}

/** Runs a listener that fell due during a question, unless an earlier one stops the event. */
export function visitAfterwards(visit: Visit, listener: () => void): void {
  afterwards(() => {
    if (held.get(visit.event)?.reaches(visit.currentTarget) === false) return;
    returnToEvent();
    listener();
  });
  // Second, so that the event is released after this listener.
  const returnToEvent = holdEvent(visit);
}

export const currentVisit = (): Visit | undefined => current;

/** Pages often read the global `event` in a function that a handler calls. */
export function keepGlobalEvent(): void {
  const own = Object.getOwnPropertyDescriptor(window, "event");
  Object.defineProperty(window, "event", { ...own, get: (): unknown => current?.event ?? own?.get?.call(window) });
}
