// The frame's end of the line to the app. A thumbnail has nobody at the other end.
import { type FromFrame, TEXT_LENGTH, type ToFrame } from "./protocol";

// Taken now, because a page may declare its own `parent`.
const app = window.parent;
const handlers = new Map<string, (message: never) => void>();

export function send(message: FromFrame): void {
  if (app === window) return;
  app.postMessage("text" in message ? { ...message, text: message.text.slice(0, TEXT_LENGTH) } : message, "*");
}

export function on<Type extends ToFrame["type"]>(type: Type, handler: (message: Extract<ToFrame, { type: Type }>) => void): void {
  handlers.set(type, handler);
}

function receive(event: MessageEvent<ToFrame | null>): void {
  if (event.source !== app || app === window) return;
  event.stopImmediatePropagation();
  handlers.get(event.data?.type ?? "")?.(event.data as never);
}

/** `document.open` removes every listener, so this is called again after it. */
export function listen(): void {
  addEventListener("message", receive);
}
