// While a question is open the page stands still, as it would in a browser. What falls due meanwhile waits here.

type Task = () => void;

let open = 0;
let asked = 0;
/** Code that was running when the question came. It goes on before anything new starts. */
const interrupted: Task[] = [];
const due = new Set<Task>();
// A message is a task of its own, so the promises that one task settles have all run before the next.
const { port1, port2 } = new MessageChannel();
const lookAgain = () => port2.postMessage(null);

port1.onmessage = () => {
  if (open) return;
  const [oldest] = due;
  const task = interrupted.shift() ?? oldest;
  if (!task) return;
  due.delete(task);
  lookAgain();
  task();
};

export const isAsking = (): boolean => open > 0;
export const isBehind = (): boolean => open + interrupted.length + due.size > 0;
export const questionsAsked = (): number => asked;

export async function standStillFor<Answer>(question: Promise<Answer>): Promise<Answer> {
  open++;
  asked++;
  const answer = await question;
  open--;
  lookAgain();
  return answer;
}

/** A task that is waiting already goes to the back, and so still runs once. */
export function afterwards(task: Task): void {
  due.delete(task);
  due.add(task);
  lookAgain();
}

/** For code that called something which is now waiting for an answer. */
export function answered(): Promise<void> {
  lookAgain();
  return new Promise((resume) => interrupted.push(resume));
}

export const caughtUp = (): Promise<void> => new Promise(afterwards);
