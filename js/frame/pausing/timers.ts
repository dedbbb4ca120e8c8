// Timers and animation frames wait during a question. Otherwise a game's loop would ask again at each tick.
import { type Callable, launch } from "./calls";
import { during } from "./events";
import { isFramesOwn } from "./own";
import { afterwards, isBehind } from "./standstill";

/** The names in a family share their ids. */
const FAMILIES = [
  { starts: ["setTimeout", "setInterval"], stops: ["clearTimeout", "clearInterval"] },
  { starts: ["requestAnimationFrame"], stops: ["cancelAnimationFrame"] },
];

function replace(name: string, make: (own: Callable) => Callable): void {
  Reflect.set(window, name, make((Reflect.get(window, name) as Callable).bind(window)));
}

export function gateTimers(): void {
  for (const { starts, stops } of FAMILIES) {
    /** Timers that fell due during a question, and have not been cleared since. An interval is in it once. */
    const overdue = new Set<unknown>();

    const gatedStart = (start: Callable): Callable => (callback, ...rest) => {
      if (typeof callback !== "function" || isFramesOwn()) return start(callback, ...rest);
      const fire = (...values: unknown[]) => {
        const run = () => during(undefined, () => launch(callback as Callable, window, values));
        if (!isBehind()) return void run();
        if (!overdue.has(id)) afterwards(() => overdue.delete(id) && run());
        overdue.add(id);
      };
      const id = start(fire, ...rest);
      return id;
    };
    const gatedStop = (stop: Callable): Callable => (id) => {
      overdue.delete(id);
      stop(id);
    };
    for (const name of starts) replace(name, gatedStart);
    for (const name of stops) replace(name, gatedStop);
  }
}
