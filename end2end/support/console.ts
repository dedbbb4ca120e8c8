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

  /**
   * Lets through Chromium's "Failed to load resource" messages that match, such as `/401/` or
   * `/ERR_CONNECTION_REFUSED/`. The request's URL is part of what is matched.
   */
  allowFailedRequest(pattern: RegExp): void {
    this.#allowed.push(pattern);
  }

  problems(): string[] {
    return [...this.#exceptions, ...this.#messages.filter((message) => !this.#isAllowed(message))];
  }

  #isAllowed(message: string): boolean {
    return (
      message.startsWith("error: Failed to load resource") &&
      this.#allowed.some((pattern) => message.search(pattern) >= 0)
    );
  }
}
