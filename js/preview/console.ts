// The console under a preview, and the problems among its entries.
import { SquareTerminal } from "lucide";
import { placeOf } from "../frame/files";
import type { Level } from "../frame/protocol";
import { button, described, element, icon } from "./dom";

const ENTRIES = 300;
const PROBLEMS = 10;
const PROBLEM_LENGTH = 500;

export interface Problem {
  line: number | null;
  message: string;
}

/** Cutting may split a surrogate pair, and neither half of one nor a NUL can be stored. */
const storable = (text: string) => text.slice(0, PROBLEM_LENGTH).replace(/\p{Surrogate}/gu, "\ufffd").replaceAll("\0", "");

export class Console {
  problems: Problem[] = [];
  /** Of the artifact that is running. */
  source = "";
  readonly #list = described(element("div", "preview-log"), "log", "Console output");
  readonly #count = element("span", "badge");
  readonly toggle = button("preview-console-toggle", () => this.#choose(), icon(SquareTerminal), element("span", "", "Console"), this.#count);
  readonly element: HTMLElement;
  #latest?: { key: string; times: number; badge: HTMLElement };
  /** Once the user has closed it, an error no longer opens it. */
  #closed = false;

  constructor(...tools: Element[]) {
    this.element = element("div", "preview-console", this.#list, element("div", "preview-console-tools", ...tools));
    this.#list.tabIndex = 0;
    this.#show(false);
    this.clear();
  }

  /** Whether it is a problem that was not known. */
  add(level: Level, text: string, at: number | null): boolean {
    const place = at ? placeOf(this.source, at) : undefined;
    this.#print(level, text, place ?? (at ? `line ${at}` : ""));
    const [line, message] = place ? [null, storable(`${place}: ${text}`)] : [at, storable(text)];
    const known = this.problems.some((problem) => problem.line === line && problem.message === message);
    if (level !== "error" || known || this.problems.length >= PROBLEMS) return false;
    this.problems.push({ line, message });
    Object.assign(this.#count, { hidden: false, textContent: String(this.problems.length) });
    if (!this.#closed) this.#show(true);
    return true;
  }

  clear(): void {
    this.problems = [];
    this.#latest = undefined;
    this.#list.replaceChildren();
    this.#count.hidden = true;
  }

  /** After a clean run, a console that only an error had opened goes away. */
  closeIfUnasked(): void {
    if (!this.problems.length && !this.element.dataset.asked) this.#show(false);
  }

  #print(level: Level, text: string, place: string): void {
    const key = `${level} ${place} ${text}`;
    if (this.#latest?.key === key) {
      this.#latest.badge.textContent = `×${++this.#latest.times}`;
      return;
    }
    const list = this.#list;
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
    this.#latest = { key, times: 1, badge: element("small", "") };
    list.append(element("div", `preview-entry ${level}`, element("samp", "", text), this.#latest.badge, element("small", "", place)));
    if (list.childElementCount > ENTRIES) list.firstElementChild?.remove();
    if (following) list.scrollTop = list.scrollHeight;
  }

  #choose(): void {
    this.#closed = !this.element.hidden;
    this.element.dataset.asked = this.#closed ? "" : "true";
    this.#show(!this.#closed);
  }

  #show(open: boolean): void {
    this.element.hidden = !open;
    this.toggle.ariaExpanded = String(open);
  }
}
