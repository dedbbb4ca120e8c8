// Puts in place all that a page needs in order to pause at a question. A page that never asks gets none of it.
import type { Compiler } from "../libraries";
import { attributeCompiler, listenForAttributes } from "./attributes";
import { attempt, type Callable, callParts, run, watchBinding } from "./calls";
import { listenToMute } from "./default-actions";
import { keepGlobalEvent } from "./events";
import { dropInputDuringQuestions, gateListeners, holdLoadEvents } from "./listeners";
import { RUNTIME } from "./names";
import { Pause, withAnswers } from "./pause";
import { reactHandler } from "./react";
import { caughtUp, isBehind } from "./standstill";
import { checkpoint, step } from "./steps";
import { gateTimers } from "./timers";

/** A promise's executor gives its result through `resolve`, so it can pause alone. */
function apart(executor: unknown): unknown {
  if (typeof executor !== "function") return executor;
  return (resolve: unknown, reject: (thrown: unknown) => void) => {
    const outcome = attempt(executor as Callable, undefined, [resolve, reject]);
    if (outcome instanceof Pause) withAnswers(outcome).catch(reject);
  };
}

/** Gives the function that adds its listeners, which `document.open` removes. */
export function providePausing(compiler: Compiler, source: string): () => void {
  Reflect.set(window, RUNTIME, { ...callParts, run, step, checkpoint, apart, reactHandler, isBehind, caughtUp });
  watchBinding();
  keepGlobalEvent();
  gateListeners();
  gateTimers();
  const compileAttributes = attributeCompiler(compiler, source);
  return () => {
    listenToMute();
    dropInputDuringQuestions();
    holdLoadEvents();
    listenForAttributes(compileAttributes);
  };
}
