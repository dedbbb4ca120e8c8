// The names that the compiler writes into a page, and that the frame then answers to.

/** Where compiled code finds `pausing/provide.ts`'s functions. */
export const RUNTIME = "tandemPausing";

/** In a handler attribute: the element, its form and the document, whose properties are in scope. */
export const HANDLER_SCOPES = "tandemScopes";

/** The methods of arrays that can wait for a callback that asks. */
export const ITERATING = ["forEach", "map", "flatMap", "filter", "some", "every", "find", "findIndex", "reduce"] as const;

export const QUESTION_CALL = /\b(confirm|prompt)\s*\(/;

/** The text of a function that can pause ends with this, so it can be told from the function itself. */
export const signature = (id: number): string => `/*pausable ${id}*/}`;

/** A browser starts a module even while the one before it is awaiting. */
export const AFTER_EARLIER_MODULES = `if(${RUNTIME}.isBehind())await ${RUNTIME}.caughtUp();`;
