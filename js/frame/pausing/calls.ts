// Calls between functions that can pause. A pause is only ever handed to a caller that expects one.
import { LIBRARY_FOLDER } from "../libraries";
import { iterationFor } from "./iteration";
import { signature } from "./names";
import { advance, type Body, Pause, type Returned, withAnswers, withoutAnswers } from "./pause";
import { answered, questionsAsked } from "./standstill";

export type Callable = (this: unknown, ...values: unknown[]) => unknown;

const STACK_FRAMES = 100;
const FORWARDING: unknown[] = ["call", "apply"].map((name): unknown => Reflect.get(Function.prototype, name));
const OTHERS_QUESTION = { ask: answered, refuse: () => undefined };

/** The function that is being called by code that can take a pause from it. */
let expected: unknown;
const boundTo = new WeakMap<object, unknown>();

const unbound = (fn: unknown): unknown => (boundTo.has(fn as object) ? unbound(boundTo.get(fn as object)) : fn);

export const isExpected = (fn: unknown): boolean => unbound(expected) === fn;

function isCompiledAs(fn: unknown, id: number): boolean {
  return typeof fn === "function" && Function.prototype.toString.call(fn).endsWith(signature(id));
}

/** A bound function does not tell what it calls. */
export function watchBinding(): void {
  const bind = Reflect.get(Function.prototype, "bind") as Callable;
  Function.prototype.bind = function (this: unknown, ...values: unknown[]) {
    const bound = Reflect.apply(bind, this, values) as object;
    boundTo.set(bound, this);
    return bound;
  };
}

/** Calls a function, and gives its result or its pause. */
export function attempt(fn: Callable, self: unknown, values: unknown[]): unknown {
  const outer = expected;
  const askedBefore = questionsAsked();
  const iteration = iterationFor(fn, self, values, attempt);
  expected = FORWARDING.includes(fn) ? self : fn;
  try {
    const result = iteration ? advance(iteration) : Reflect.apply(fn, self, values);
    // An `async` function or a listener asks on its own, but a browser would have held its caller too.
    const leftQuestionOpen = questionsAsked() > askedBefore && !(result instanceof Pause);
    return leftQuestionOpen ? new Pause(OTHERS_QUESTION, () => result) : result;
  } finally {
    expected = outer;
  }
}

/** Calls a function for a caller that does not wait. `then` gets the result, now or after the answers. */
export function launch(fn: Callable, self: unknown, values: unknown[], then?: (result: unknown) => void): unknown {
  const result = attempt(fn, self, values);
  if (result instanceof Pause) {
    void withAnswers(result).then(({ value }) => then?.(value));
    return undefined;
  }
  then?.(result);
  return result;
}

/** Whether the function that has just paused was called by the page's own code, and not by the browser or a library. */
function isCalledByPage(): boolean {
  const limit: unknown = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", STACK_FRAMES);
  const frames = (new Error().stack ?? "").split("\n");
  Reflect.set(Error, "stackTraceLimit", limit);
  const isPages = (frame: string) => /:\d+:\d+/.test(frame) && !frame.includes(LIBRARY_FOLDER) && !/^\s*at async |^async\*/.test(frame);
  // One is the paused function itself.
  return frames.filter(isPages).length > 1;
}

/** Stands in for a result to come. A chain of promises waits for it, and React calls it as an effect's clean-up. */
function promised(result: Promise<Returned>): unknown {
  const value = result.then((returned) => returned.value);
  const cleanUp = () => void value.then((given) => typeof given === "function" && (given as () => unknown)());
  return Object.assign(cleanUp, { then: value.then.bind(value) });
}

/** What a compiled function does with its body. */
export function run(id: number, body: (...values: unknown[]) => Body, self: unknown, values: unknown[]): unknown {
  const called = expected;
  expected = undefined;
  try {
    const result = advance(Reflect.apply(body, self, values));
    if (!(result instanceof Pause) || isCompiledAs(unbound(called), id)) return result;
    // A constructor, say, or `sort`: it would take whatever came back for the answer.
    return isCalledByPage() ? withoutAnswers(result) : promised(withAnswers(result));
  } finally {
    expected = called;
  }
}

// An expression has nowhere to declare a variable, so a compiled call passes values through these two.
// Each is read straight after it is written.
let owner: unknown;
let outcome: unknown;

function call(self: unknown, fn: unknown, name: string): (...values: unknown[]) => boolean {
  return (...values) => {
    if (typeof fn !== "function") throw new TypeError(`${name} is not a function`);
    outcome = attempt(fn as Callable, self, values);
    return outcome instanceof Pause;
  };
}

/** The parts of a compiled call. `compiler/pausable.ts` shows how they fit together. */
export const callParts = {
  keep: (value: unknown) => (owner = value),
  kept: () => owner,
  call,
  callIfAny: (self: unknown, fn: unknown, name: string) => (fn === undefined || fn === null ? undefined : call(self, fn, name)),
  pause: () => outcome,
  wait: () => withAnswers(outcome as Pause),
  /** It is given `false` when the call did not pause, and `undefined` when an optional call was skipped. */
  take: (resumed: Returned | false | undefined) => (resumed === false ? outcome : resumed?.value),
};
