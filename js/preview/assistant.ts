// What a preview passes to the chat: its problems, requests to fix them, and the element pointed at.
import { MousePointerClick, Sparkles } from "lucide";
import type { Problem } from "./console";
import { button, described, icon, iconButton } from "./dom";
import { isRemembered, remember } from "./remembered";
import type { Subject } from "./subject";

/** Errors come in bursts, and one request should carry them all. */
const SETTLE_MS = 300;
const AUTO_FIX = "auto-fix";

export class Assistant {
  readonly fix = button("button small primary", () => this.#emit("fix", { problems: this.#problems, auto: false }), icon(Sparkles), "Fix it");
  readonly autoFix = described(button("switch", () => this.#switch(), "Auto-fix"), "switch");
  readonly pick = iconButton(MousePointerClick, "Point and ask", () => this.setPicking(!this.#picking));
  readonly #element: Element;
  readonly #onPicking: (on: boolean) => void;
  readonly #fixed = new Set<string>();
  #subject?: Subject;
  #problems: Problem[] = [];
  #picking = false;
  #timer?: number;
  #starting?: number;

  constructor(element: Element, onPicking: (on: boolean) => void) {
    this.#element = element;
    this.#onPicking = onPicking;
    this.autoFix.title = "Let the model try up to twice, unasked, when a preview has errors";
    this.autoFix.ariaChecked = String(isRemembered(AUTO_FIX));
    this.fix.hidden = true;
    this.pick.onkeydown = (event) => {
      if (event.key !== "Escape" || !this.#picking) return;
      event.stopPropagation();
      this.setPicking(false);
    };
  }

  begin(subject: Subject): void {
    this.#subject = subject;
    clearTimeout(this.#starting);
    this.setPicking(false);
    this.report([]);
  }

  report(problems: Problem[]): void {
    this.#problems = problems;
    this.fix.hidden = !problems.length;
    this.#emit("problems", { problems });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fixUnasked(), SETTLE_MS);
  }

  /** The page has started, or will not. A turn may be waiting to hear how that went. */
  started(): void {
    clearTimeout(this.#starting);
    this.#starting = setTimeout(() => this.#emit("started", { problems: this.#problems }), SETTLE_MS);
  }

  setPicking(on: boolean): void {
    this.#picking = on;
    this.pick.ariaPressed = String(on);
    this.#onPicking(on);
  }

  /** Heeded once for each press of the button. The text is ours, whatever the frame says. */
  picked(start: number, end: number): void {
    const text = this.#subject?.source.slice(start, end);
    if (!this.#picking || !text || /\p{Surrogate}/u.test(text)) return;
    this.setPicking(false);
    this.#emit("pick", { start, text });
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  #switch(): void {
    const on = this.autoFix.ariaChecked !== "true";
    this.autoFix.ariaChecked = String(on);
    remember(AUTO_FIX, on);
    this.#fixUnasked();
  }

  #fixUnasked(): void {
    const key = `auto-fixed.${this.#subject?.id}.${this.#subject?.version}`;
    if (this.autoFix.ariaChecked !== "true" || !this.#problems.length || this.#fixed.has(key) || isRemembered(key, "sessionStorage")) return;
    this.#fixed.add(key);
    remember(key, true, "sessionStorage");
    this.#emit("fix", { problems: this.#problems, auto: true });
  }

  #emit(name: string, fields: object): void {
    const detail = JSON.stringify({ artifact_id: this.#subject?.id, version: this.#subject?.version, ...fields });
    this.#element.dispatchEvent(new CustomEvent(`preview-${name}`, { bubbles: true, detail }));
  }
}
