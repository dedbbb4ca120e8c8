// `forEach`, `map` and their kin, for a callback that may ask. The browser's own cannot wait for one.
import type { Callable } from "./calls";
import { ITERATING } from "./names";
import { type Body, Pause } from "./pause";

type Method = (typeof ITERATING)[number];
type Attempt = (fn: Callable, self: unknown, values: unknown[]) => unknown;
type Entry = [key: unknown, item: unknown];

const ARRAY_METHODS = new Map<unknown, Method>(ITERATING.map((name) => [Reflect.get(Array.prototype, name), name]));
const COLLECTION_METHODS = [Map, Set].map(({ prototype }): unknown => Reflect.get(prototype, "forEach"));

function* resultOf(outcome: unknown): Body {
  return outcome instanceof Pause ? (yield outcome).value : outcome;
}

/** As in the browser's methods, the length is read once and each item when its turn comes. */
function* entriesOf(list: ArrayLike<unknown>, withHoles: boolean): Generator<Entry> {
  const { length } = list;
  for (let index = 0; index < length; index++) if (withHoles || index in list) yield [index, list[index]];
}

function* reduce(list: ArrayLike<unknown>, [callback, ...initial]: unknown[], attempt: Attempt): Body {
  let started = initial.length > 0;
  let [total] = initial;
  for (const [index, item] of entriesOf(list, false)) {
    total = started ? yield* resultOf(attempt(callback as Callable, undefined, [total, item, index, list])) : item;
    started = true;
  }
  if (!started) throw new TypeError("Reduce of empty array with no initial value");
  return total;
}

function* visit(method: Exclude<Method, "reduce">, entries: Iterable<Entry>, call: (entry: Entry) => unknown, length = 0): Body {
  const results: unknown[] = method === "map" ? new Array<unknown>(length) : [];
  for (const [key, item] of entries) {
    const result = yield* resultOf(call([key, item]));
    if (method === "map") results[key as number] = result;
    if (method === "flatMap") results.push(result);
    if (method === "filter" && result) results.push(item);
    if (method === "some" && result) return true;
    if (method === "every" && !result) return false;
    if (method === "find" && result) return item;
    if (method === "findIndex" && result) return key;
  }
  if (method === "flatMap") return results.flat();
  return { forEach: undefined, map: results, filter: results, some: false, every: true, find: undefined, findIndex: -1 }[method];
}

/** What to run in place of this call, if it is one of those methods. */
export function iterationFor(fn: Callable, self: unknown, values: unknown[], attempt: Attempt): Body | undefined {
  const [callback, callbackSelf] = values;
  if (typeof callback !== "function") return undefined;
  const call = ([key, item]: Entry) => attempt(callback as Callable, callbackSelf, [item, key, self]);
  if (COLLECTION_METHODS.includes(fn)) return visit("forEach", (self as Map<unknown, unknown>).entries(), call);

  const method = ARRAY_METHODS.get(fn);
  if (!method) return undefined;
  const list = self as ArrayLike<unknown>;
  return method === "reduce" ? reduce(list, values, attempt) : visit(method, entriesOf(list, method.startsWith("find")), call, list.length);
}
