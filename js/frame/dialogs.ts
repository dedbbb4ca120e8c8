// `alert`, `confirm` and `prompt`, shown by the app. A frame cannot block until the answer comes, so the
// page's code pauses instead: see `pausing/`.
import { on, send } from "./channel";
import { Interruption } from "./interruption";
import { isExpected } from "./pausing/calls";
import { Pause } from "./pausing/pause";
import { standStillFor } from "./pausing/standstill";
import { type Answer, type Dialog, TEXT_LENGTH } from "./protocol";

const CANNOT_PAUSE = "A preview cannot pause here for an answer, so the page was told Cancel.";
/** The app drops what a frame says too fast, and a question must not be lost behind a flood of alerts. */
const ALERTS_AT_ONCE = 10;
/** Beyond this, the code is taken for a loop that asks until it is answered. */
const REFUSALS_AT_ONCE = 1000;

/** What the page has done since it last let go. */
const burst = { alerts: 0, refusals: 0, refused: new Set<string>() };
/** The app shows one question at a time: the first. */
const waiting: { show(): void; answer(answer: Answer): void }[] = [];

function countInBurst(kind: "alerts" | "refusals"): number {
  if (burst.alerts + burst.refusals === 0) queueMicrotask(() => Object.assign(burst, { alerts: 0, refusals: 0, refused: new Set() }));
  return ++burst[kind];
}

function tell(text: string): void {
  if (countInBurst("alerts") <= ALERTS_AT_ONCE) send({ type: "dialog", dialog: "alert", text, value: "" });
}

function refuse(text: string): null {
  if (countInBurst("refusals") > REFUSALS_AT_ONCE) throw new Interruption("The question cannot be answered.");
  if (!burst.refused.has(text)) tell(`${text}\n\n${CANNOT_PAUSE}`);
  burst.refused.add(text);
  return null;
}

function ask(dialog: Dialog, text: string, value: string): Promise<Answer> {
  const show = () => send({ type: "dialog", dialog, text, value });
  if (!waiting.length) show();
  return standStillFor(new Promise((answer) => waiting.push({ show, answer })));
}

function question(dialog: Dialog, read: (answer: unknown) => unknown): (text?: unknown, value?: unknown) => unknown {
  return function asker(text: unknown = "", value: unknown = "") {
    const [said, suggested] = [String(text), String(value).slice(0, TEXT_LENGTH)];
    if (!isExpected(asker)) return read(refuse(said));
    return new Pause({ ask: () => ask(dialog, said, suggested), refuse: () => refuse(said) }, read);
  };
}

export function provideDialogs(): void {
  on("answer", ({ answer }) => {
    waiting.shift()?.answer(answer);
    waiting[0]?.show();
  });
  Object.assign(window, {
    alert: (text: unknown = "") => tell(String(text)),
    confirm: question("confirm", (answer) => answer !== null),
    prompt: question("prompt", (answer) => answer),
  });
}
