// Runs the top level of a classic script step by step, and keeps the rest of the page unparsed while it waits.
import { RUNTIME } from "./names";
import { advance, type Body, Pause, withAnswers } from "./pause";

type Step = (this: Window) => Body;

/** It follows each script that has steps, and tells that the parser has come that far. */
export const CHECKPOINT = `<script>${RUNTIME}.checkpoint()</script>`;

// Taken now, because a page may declare its own.
const reportError = window.reportError.bind(window);

/** The script that is waiting for an answer. */
let waiting: { rest: Step[]; ended: Promise<void> } | undefined;
let reachCheckpoint: (() => void) | undefined;

function* remainder(pause: Pause, rest: Step[]): Body<void> {
  yield pause;
  for (const next of rest) yield* next.call(window);
}

export function step(next: Step): void {
  if (waiting) return void waiting.rest.push(next);
  const outcome = advance(next.call(window));
  if (!(outcome instanceof Pause)) return;
  const rest: Step[] = [];
  const running = withAnswers(advance(remainder(outcome, rest)) as Pause);
  // An exception ends this script and no other, as in a browser.
  const ended = running.catch(reportError).then(() => (waiting = undefined));
  waiting = { rest, ended };
}

export const waitingScript = (): Promise<void> | undefined => waiting?.ended;

export function checkpoint(): void {
  document.currentScript?.remove();
  reachCheckpoint?.();
}

/** Writes a page into the open document and closes it. Later scripts and `DOMContentLoaded` so keep their order. */
export async function writePage(html: string): Promise<void> {
  const parts = html.split(CHECKPOINT);
  const last = parts.pop() ?? "";
  // A page that closed the document early would be wiped by its own next part.
  if (parts.length) document.close = () => {};
  for (const part of parts) {
    const reached = new Promise<void>((resume) => (reachCheckpoint = resume));
    document.write(part + CHECKPOINT);
    await reached;
    await waitingScript();
  }
  Reflect.deleteProperty(document, "close");
  document.write(last);
  document.close();
}
