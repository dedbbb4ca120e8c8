// Stands between the browser and a page's listeners, so that each can pause, and none starts during a question.
import { type Callable, launch } from "./calls";
import { during, visitAfterwards } from "./events";
import { isFramesOwn } from "./own";
import { afterwards, isAsking } from "./standstill";

// Taken now, because a calendar may declare its own `Event`.
const { Event } = window;

const gates = new WeakMap<object, Callable>();
/** For `on…` properties: what the page set, by the gate that stands in for it. */
const handlers = new WeakMap<object, unknown>();

const isObject = (value: unknown): value is object => Object(value) === value;

function gate(listener: Callable, heed?: (result: unknown, event: Event) => void): Callable {
  return function (...values) {
    const [event] = values;
    // `onerror` is given a message instead.
    if (!(event instanceof Event)) return launch(listener, this, values);
    const visit = { event, currentTarget: event.currentTarget ?? (this as EventTarget) };
    const start = () => launch(listener, this, values, (result) => heed?.(result, event));
    return isAsking() ? visitAfterwards(visit, start) : during(visit, start);
  };
}

/** Always the same one for a listener, so that it can be removed, and is not added twice. */
function gateFor(listener: EventListenerOrEventListenerObject): Callable {
  const handleEvent: Callable = (...values) => launch(Reflect.get(listener, "handleEvent") as Callable, listener, values);
  const made = gates.get(listener) ?? gate(typeof listener === "function" ? (listener as Callable) : handleEvent);
  gates.set(listener, made);
  return made;
}

function gateAddedListeners(): void {
  const { prototype } = EventTarget;
  const [add, remove] = [Reflect.get(prototype, "addEventListener"), Reflect.get(prototype, "removeEventListener")];
  prototype.addEventListener = function (this: EventTarget | undefined, type, listener, options) {
    add.call(this ?? window, type, isObject(listener) && !isFramesOwn() ? gateFor(listener) : listener, options);
  };
  prototype.removeEventListener = function (this: EventTarget | undefined, type, listener, options) {
    remove.call(this ?? window, type, (listener && gates.get(listener)) ?? listener, options);
  };
}

/** The handlers that the page set as properties, and those that `attributes.ts` has compiled. */
const assigned = new WeakSet<object>();
export const isAssigned = (handler: object): boolean => assigned.has(handler);

function handlerGate(handler: Callable): Callable {
  const made = gate(handler, (result, event) => result === false && event.preventDefault());
  handlers.set(made, handler);
  assigned.add(handler);
  return made;
}

function gateHandlerProperties(owner: object): void {
  for (const name of Object.keys(owner).filter((key) => key.startsWith("on"))) {
    const own = Object.getOwnPropertyDescriptor(owner, name);
    if (!own?.set) continue;
    Object.defineProperty(owner, name, {
      get(): unknown {
        const handler: unknown = own.get?.call(this);
        return handlers.get(handler as object) ?? handler;
      },
      set(handler: unknown) {
        own.set?.call(this, typeof handler === "function" ? handlerGate(handler as Callable) : handler);
      },
    });
  }
}

export function gateListeners(): void {
  gateAddedListeners();
  const prototypes = [HTMLElement, HTMLBodyElement, SVGElement, Document].map(({ prototype }) => prototype);
  for (const owner of [window, ...prototypes]) gateHandlerProperties(owner);
}

/** The app's dialog takes a moment to cover the page. A browser's would have taken the second half of a double click. */
export function dropInputDuringQuestions(): void {
  const drop = (event: Event) => {
    // A click with no count is the browser's own doing, such as Enter in a form.
    const isUsers = event.isTrusted && (event.type !== "click" || (event as MouseEvent).detail > 0);
    if (!isAsking() || !isUsers) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "click", "dblclick", "keydown"]) addEventListener(type, drop, true);
}

/** A module that is waiting for an answer has yet to add its listeners for these. */
export function holdLoadEvents(): void {
  const hold = (event: Event) => {
    if (!isAsking()) return;
    event.stopImmediatePropagation();
    const target = event.type === "load" ? window : document;
    afterwards(() => target.dispatchEvent(new Event(event.type, { bubbles: event.bubbles })));
  };
  for (const type of ["DOMContentLoaded", "load"]) addEventListener(type, hold, true);
}
