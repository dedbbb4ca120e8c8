// What a test does in a browser. Each step waits until what it needs is there.
import { expect } from "@playwright/test";
import { ELEMENT, type Handle, type Send } from "./webdriver";

const PATIENCE = { timeout: 30_000, intervals: [50, 100, 250] };

export class Tab {
  readonly #send: Send;
  /** The selector of the frame that it acts in, if it does not act in the app. */
  readonly #frame?: string;

  constructor(send: Send, frame?: string) {
    this.#send = send;
    this.#frame = frame;
  }

  frame(selector: string): Tab {
    return new Tab(this.#send, selector);
  }

  async open(url: string): Promise<void> {
    await this.#send("Navigate", { url });
    await this.#hydrated();
  }

  /** Opens a page that is not the app's own. */
  async visit(url: string): Promise<void> {
    await this.#send("Navigate", { url });
  }

  async reload(): Promise<void> {
    await this.#send("Refresh", {});
    await this.#hydrated();
  }

  /** Runs a function in the page. It travels as text, so it can use only its arguments. */
  async evaluate<Args extends unknown[], Result>(action: (...args: Args) => Result, ...args: Args): Promise<Result> {
    // Entered anew each time, because the app may have replaced the frame.
    await this.#send("SwitchToFrame", { id: null });
    if (this.#frame) {
      const frame = (await this.#run((selector) => document.querySelector(selector), this.#frame)) as unknown as Handle | null;
      if (!frame) throw new Error(`There is no ${this.#frame}.`);
      // Marionette calls it `element`, and the standard `id`.
      await this.#send("SwitchToFrame", { id: frame, element: frame[ELEMENT] });
    }
    return this.#run(action, ...args);
  }

  /** Waits until the function gives `expected` in the page. */
  async expectResult(action: () => unknown, expected: unknown): Promise<void> {
    await expect(async () => expect(await this.evaluate(action)).toEqual(expected)).toPass(PATIENCE);
  }

  /** Waits until an element that takes up room matches the selector, and has `text` in it. */
  async see(selector: string, text = ""): Promise<void> {
    await expect(() => this.#find(selector, text)).toPass(PATIENCE);
  }

  async click(selector: string, text = ""): Promise<void> {
    await expect(async () => this.#send("ElementClick", { id: (await this.#find(selector, text))[ELEMENT] })).toPass(PATIENCE);
  }

  /** Presses a key for each character, wherever the focus is. */
  async type(text: string): Promise<void> {
    const actions = [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
    await this.#send("PerformActions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  async paste(): Promise<void> {
    const control = "\uE009";
    const actions = [["keyDown", control], ["keyDown", "v"], ["keyUp", "v"], ["keyUp", control]].map(([type, value]) => ({ type, value }));
    await this.#send("PerformActions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** Moves the mouse to a place in the window, and perhaps clicks there. */
  async point(x: number, y: number, press: boolean): Promise<void> {
    const click = press ? [{ type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }] : [];
    await this.#send("PerformActions", { actions: [{ type: "pointer", id: "mouse", actions: [{ type: "pointerMove", x, y }, ...click] }] });
  }

  async #find(selector: string, text: string): Promise<Handle> {
    const search = (selector: string, text: string) => {
      const matches = [...document.querySelectorAll(selector)].filter((element) => element.getBoundingClientRect().width > 0);
      return matches.find((element) => element.textContent?.includes(text)) ?? document.body?.innerText ?? "";
    };
    const found = await this.evaluate(search, selector, text);
    if (typeof found === "string") throw new Error(`No ${selector} shows "${text}". The page says:\n${found}`);
    return found as unknown as Handle;
  }

  async #run<Args extends unknown[], Result>(action: (...args: Args) => Result, ...args: Args): Promise<Result> {
    return (await this.#send("ExecuteScript", { script: `return (${action})(...arguments)`, args })) as Result;
  }

  // Before this, clicks and typing would be lost.
  #hydrated(): Promise<void> {
    return this.see("body[data-ready]");
  }
}
