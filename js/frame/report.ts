// Tells the app what the page logs, throws, and is refused.
import { isWebFont } from "./catalog";
import { send } from "./channel";
import { describe, describeLog } from "./describe";
import { Interruption } from "./interruption";
import type { Level } from "./protocol";
import { lineAt, lineInStack, rangeOf } from "./source";

const LOGS_A_SECOND = 50;
const METHODS = { log: "log", info: "log", debug: "log", table: "log", dir: "log", warn: "warn", error: "error" } as const;

const counts = { second: 0, log: 0, warn: 0, error: 0 };

/** Each level has its own allowance, so that chatter cannot hide an error. */
export function report(level: Level, text: string, line: number | null = null): void {
  const second = Math.floor(performance.now() / 1000);
  if (second !== counts.second) Object.assign(counts, { second, log: 0, warn: 0, error: 0 });
  const count = ++counts[level];
  if (count <= LOGS_A_SECOND) send({ type: "log", level, text, line });
  else if (count === LOGS_A_SECOND + 1) send({ type: "log", level: "warn", text: "Too many messages: some are left out.", line: null });
}

const currentLine = (): number | null => lineInStack(new Error().stack);

const lineOf = (thrown: unknown) => (thrown instanceof Error ? lineInStack(thrown.stack) : null);

export function watchConsole(): void {
  for (const method of Object.keys(METHODS) as (keyof typeof METHODS)[]) {
    const original = console[method].bind(console) as (...values: unknown[]) => void;
    console[method] = (...values: unknown[]) => {
      if (values.some((value) => value instanceof Interruption)) return;
      report(METHODS[method], describeLog(values), lineOf(values[0]) ?? currentLine());
      original(...values);
    };
  }
}

export function watchExceptions(source: string): void {
  const handlerLine = watchHandlers(source);
  const thrown = (event: Event, error: unknown, line: number | null) => {
    event.preventDefault();
    if (!(error instanceof Interruption)) report("error", describe(error), lineOf(error) ?? line);
  };
  addEventListener("error", (event) => thrown(event, event.error ?? event.message, lineInStack(`${event.filename}:${event.lineno}`) ?? handlerLine()));
  addEventListener("unhandledrejection", (event) => thrown(event, event.reason, null));
}

/** An `onclick` attribute has no line in a stack trace, so its element's line stands in. */
function watchHandlers(source: string): () => number | null {
  let latest: Event | undefined;
  for (const type of new Set(source.toLowerCase().match(/(?<=\son)[a-z]+(?=\s*=)/g))) {
    if (type !== "error") addEventListener(type, (event) => (latest = event), true);
  }
  return () => {
    const range = latest?.currentTarget instanceof Element ? rangeOf(latest.currentTarget) : null;
    return range && lineAt(source, range.start);
  };
}

export function watchRequests(source: string): void {
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective, sourceFile, lineNumber }) => {
    // The page wrote such an address as a relative one.
    const url = blockedURI.replace(`${location.origin}/`, "");
    const at = [url, url.replace(/^\w+:\/\/[^/]+\/?/, "")].map((text) => (text ? source.indexOf(text) : -1)).find((index) => index >= 0);
    const line = at === undefined ? lineInStack(`${sourceFile}:${lineNumber}`) : lineAt(source, at);
    if (effectiveDirective === "font-src" || isWebFont(url)) report("log", `A system font stands in for ${url}`, line);
    else if (/^(img|media)-src/.test(effectiveDirective)) report("warn", `Not loaded: ${url}`, line);
    else report("error", `Blocked a request to ${url || "another site"}: a preview has no network.`, line);
  });
}
