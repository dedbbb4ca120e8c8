// `alert`, `confirm` and `prompt`. A frame cannot wait for the app, so a question ends the code that
// asked it, and once it is answered the click, key or page load behind it is played again.
import { on, send } from "./channel";
import { Interruption } from "./interruption";
import type { Answer, Dialog } from "./protocol";

const REPLAYED = ["click", "dblclick", "contextmenu", "mousedown", "mouseup", "submit", "change", "keydown", "keypress", "keyup"];

export function provideDialogs(loadAnswers: Answer[]): void {
  let answers = loadAnswers;
  let used = 0;
  let loading = true;
  let resume: ((answer: Answer) => void) | undefined;
  let events: Event[] = [];
  const isRunning = (event: Event) => event.eventPhase !== Event.NONE;
  const forget = () => ([answers, used] = [[], 0]);

  function replay(event: Event, target: EventTarget | null, given: Answer[]): void {
    [answers, used] = [given, 0];
    const Same = event.constructor as new (type: string, like: Event) => Event;
    target?.dispatchEvent(new Same(event.type, event));
    // Not at once: the handler may ask after an `await`.
    setTimeout(forget);
  }

  function ask(dialog: Dialog, text: string, value: string): Answer {
    if (used < answers.length) return answers[used++] ?? null;
    const given = answers;
    const event = events.filter(isRunning).at(-1);
    if (event) {
      const target = event.target;
      resume = (answer) => replay(event, target, [...given, answer]);
      event.preventDefault();
    } else if (loading) {
      if (resume) throw new Interruption("Waiting for an answer.");
      resume = (answer) => send({ type: "restart", answers: [...given, answer] });
    } else {
      send({ type: "dialog", dialog: "alert", text: `${text}\n\nA preview cannot pause here for an answer, so the page was told Cancel.`, value });
      return null;
    }
    send({ type: "dialog", dialog, text, value });
    throw new Interruption("Waiting for an answer.");
  }

  addEventListener("load", () => setTimeout(() => ((loading = false), forget())));
  for (const type of REPLAYED) addEventListener(type, (event) => (events = [...events.filter(isRunning), event]), true);
  on("answer", ({ answer }) => {
    const next = resume;
    resume = undefined;
    next?.(answer);
  });

  window.alert = (text: unknown = "") => {
    // One that comes before an answered question has been shown already.
    if (used >= answers.length) send({ type: "dialog", dialog: "alert", text: String(text), value: "" });
  };
  window.confirm = (text: unknown = "") => ask("confirm", String(text), "") !== null;
  window.prompt = (text: unknown = "", value: unknown = "") => ask("prompt", String(text), String(value));
}
