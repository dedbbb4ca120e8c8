// One sandboxed frame, from its start to its removal, and the app's end of the line to it.
import type { FromFrame, Job, ToFrame } from "../frame/protocol";
import { element } from "./dom";
import { checked, isQuestion } from "./messages";

const MESSAGES_A_SECOND = 300;
/** Of those, the kinds that are costly to handle. */
const COSTLY_A_SECOND = 30;
const COSTLY: unknown[] = ["ready", "storage", "exported", "copy", "save"];
/** In unanswered pings, a second apart. A loop is ended from within well before the frame is stuck. */
const SLOW = 2;
const STUCK = 10;
/** How long the frame has to account for a page that has loaded in it. */
const ACCOUNT_MS = 1000;

type Received = MessageEvent<{ type?: unknown } | null>;

export interface Owner {
  /** Asked again when the page reloads itself. */
  job(): Job;
  hear(message: FromFrame): void;
  /** Whether the page has loaded and is answering. */
  health?(well: boolean): void;
  lost(how: "stuck" | "left"): void;
}

export class Sandbox {
  readonly frame = element("iframe", "sandbox");
  readonly #owner: Owner;
  readonly #life = new AbortController();
  readonly #clock = setInterval(() => this.#tick(), 1000);
  #heard = { all: 0, costly: 0 };
  #unanswered = 0;
  /** Loads that the frame has not announced. The browser's error page for a refused address is one. */
  #strangeLoads = 0;
  #state: "starting" | "running" | "loaded" = "starting";

  constructor(stage: Element, title: string, owner: Owner) {
    this.#owner = owner;
    // `sandbox` is set before `src`, and never has `allow-same-origin`.
    this.frame.setAttribute("sandbox", "allow-scripts allow-forms");
    Object.assign(this.frame, { title, src: "/frame" });
    const { signal } = this.#life;
    addEventListener("message", (event: Received) => this.#receive(event), { signal });
    this.frame.addEventListener("load", () => this.#arrived(), { signal });
    stage.prepend(this.frame);
  }

  get isAnswering(): boolean {
    return this.#unanswered < SLOW;
  }

  tell(message: ToFrame): void {
    // A frame without an origin cannot be named as the target.
    this.frame.contentWindow?.postMessage(message, "*");
  }

  remove(): void {
    this.#life.abort();
    clearInterval(this.#clock);
    this.frame.remove();
  }

  #receive(event: Received): void {
    if (!event.source || event.source !== this.frame.contentWindow) return;
    // Before the limit, so that a talkative page is not taken for one that has left.
    if (event.data?.type === "ready" || event.data?.type === "shown") this.#strangeLoads--;
    if (++this.#heard.all > MESSAGES_A_SECOND) return;
    if (COSTLY.includes(event.data?.type) && ++this.#heard.costly > COSTLY_A_SECOND) return;
    const message = checked(event.data);
    if (!message) return;
    if (message.type === "ready") {
      this.#state = "running";
      this.tell({ type: "job", job: this.#owner.job() });
    }
    // A page that asks as it loads is waiting for the user, and is not stuck.
    if (message.type === "loaded" || isQuestion(message)) this.#state = "loaded";
    if (message.type === "pong") {
      this.#unanswered = 0;
      this.#strangeLoads = Math.min(this.#strangeLoads, 0);
      if (this.#state === "loaded") this.#owner.health?.(true);
    }
    this.#owner.hear(message);
  }

  #tick(): void {
    this.#heard = { all: 0, costly: 0 };
    if (this.#unanswered >= STUCK) return this.#owner.lost("stuck");
    if (!this.isAnswering) this.#owner.health?.(false);
    // On a slow connection the frame's own script may take long to arrive.
    this.#unanswered += this.#state === "starting" ? 0.25 : 1;
    this.tell({ type: "ping" });
  }

  #arrived(): void {
    if (++this.#strangeLoads <= 0) return;
    this.tell({ type: "ping" });
    setTimeout(() => {
      if (this.#strangeLoads > 0 && this.#state !== "starting" && !this.#life.signal.aborted) this.#owner.lost("left");
    }, ACCOUNT_MS);
  }
}
