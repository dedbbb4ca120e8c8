// Collects what should never appear in a browser's console: errors, warnings and uncaught exceptions.
import type { BrowserContext } from "@playwright/test";

export class ConsoleWatch {
  readonly #messages: string[] = [];
  readonly #exceptions: string[] = [];
  readonly #allowed: RegExp[] = [];

  /** Watches every page of a context. The test's own context is watched from the start. */
  watch(context: BrowserContext): void {
    context.on("console", (message) => {
      if (message.type() !== "error" && message.type() !== "warning") return;
      this.#messages.push(`${message.type()}: ${message.text()} (${message.location().url})`);
    });
    context.on("weberror", (thrown) => {
      const error = thrown.error();
      this.#exceptions.push(`uncaught: ${error.stack || error.message}`);
    });
  }

  /** Lets through Chromium's "Failed to load resource" messages that match, URL included. */
  allowFailedRequest(pattern: RegExp): void {
    this.allow(new RegExp(`^error: Failed to load resource.*(?:${pattern.source})`));
  }

  /** For a test that stops the app under an open page. */
  allowServerAway(): void {
    this.allowFailedRequest(/net::ERR_(CONNECTION_(REFUSED|RESET)|INCOMPLETE_CHUNKED_ENCODING) .*\/(api\/|healthz|split_rest)/);
    this.allow(/^error: TypeError: Failed to fetch[^]*split\.js/);
  }

  /** For a test that takes the browser off the network. */
  allowOffline(): void {
    this.allowFailedRequest(/net::ERR_INTERNET_DISCONNECTED/);
  }

  /** Lets through messages that match. An uncaught exception is never let through. */
  allow(...patterns: RegExp[]): void {
    this.#allowed.push(...patterns);
  }

  problems(): string[] {
    const isAllowed = (message: string) => this.#allowed.some((pattern) => pattern.test(message));
    return [...this.#exceptions, ...this.#messages.filter((message) => !isAllowed(message))];
  }
}
