// React's handlers across a question. React runs those of an element and its ancestors from one listener,
// so the gate on that listener cannot make them wait for each other.
import { type Callable, launch } from "./calls";
import { currentVisit, visitAfterwards } from "./events";
import { isAsking } from "./standstill";

interface ReactEvent {
  currentTarget: unknown;
  isPropagationStopped(): boolean;
}

/** What React has set `currentTarget` to since it was pinned. */
const reached = new WeakMap<ReactEvent, unknown>();

/** React changes it for each handler, and clears it after the last. */
function pinTarget(event: ReactEvent, target: unknown): void {
  Object.defineProperty(event, "currentTarget", { get: () => target, set: (next) => reached.set(event, next), configurable: true });
}

export function reactHandler(handler: unknown): unknown {
  if (typeof handler !== "function") return handler;
  return (event: ReactEvent) => {
    const target = reached.get(event) ?? event.currentTarget;
    const start = () => {
      pinTarget(event, target);
      launch(handler as Callable, undefined, [event]);
    };
    const visit = currentVisit();
    if (isAsking() && visit) visitAfterwards(visit, () => event.isPropagationStopped() || start());
    else start();
  };
}
