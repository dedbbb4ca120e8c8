// Code that has stopped at a question, and the two ways for it to go on: with the user's answer, or without.
import { holdEvent } from "./events";

/** A compiled function's body. It yields where it stops, and is given the result of the call that stopped. */
export type Body<Result = unknown> = Generator<Pause, Result, Returned>;

/** Boxed, so that a promise which the page returns is not awaited on its way. */
export interface Returned {
  value: unknown;
}

export interface Question {
  ask(): Promise<unknown>;
  /** The answer for code that cannot wait. */
  refuse(): unknown;
}

export class Pause {
  constructor(
    readonly question: Question,
    /** Gives the code's result, or its next pause. */
    readonly resume: (answer: unknown) => unknown = (answer) => answer,
  ) {}
}

/** Runs a body to its result, or to its next pause. */
export function advance(body: Body, step = body.next()): unknown {
  return step.done ? step.value : within(body, step.value);
}

function within(body: Body, inner: Pause): Pause {
  return new Pause(inner.question, (answer) => {
    let value: unknown;
    try {
      value = inner.resume(answer);
    } catch (thrown) {
      return advance(body, body.throw(thrown));
    }
    return value instanceof Pause ? within(body, value) : advance(body, body.next({ value }));
  });
}

export async function withAnswers(pause: Pause): Promise<Returned> {
  let value: unknown = pause;
  while (value instanceof Pause) {
    const returnToEvent = holdEvent();
    const answer = await value.question.ask();
    returnToEvent();
    value = value.resume(answer);
  }
  return { value };
}

export function withoutAnswers(pause: Pause): unknown {
  let value: unknown = pause;
  while (value instanceof Pause) value = value.resume(value.question.refuse());
  return value;
}
