// The parts that a scripted model's reply is made of.

/** A place where a reply waits until the test calls `release`. */
export class Gate {
  readonly kind = "gate";
  /** Resolves once everything before the gate has been sent. */
  readonly reached: Promise<void>;
  readonly #released: Promise<void>;
  #reach!: () => void;
  #release!: () => void;

  constructor() {
    this.reached = new Promise((resolve) => (this.#reach = resolve));
    this.#released = new Promise((resolve) => (this.#release = resolve));
  }

  release(): void {
    this.#release();
  }

  /** The model server's side of the gate. */
  pass(): Promise<void> {
    this.#reach();
    return this.#released;
  }
}

export interface ToolCall {
  kind: "tool";
  name: string;
  fragments: (string | Gate)[];
}

/** A plain string is one chunk of text. */
export type Part =
  | string
  | Gate
  | ToolCall
  | { kind: "reasoning"; text: string }
  | { kind: "finish"; reason: string }
  | { kind: "error"; status: number; body: object }
  | { kind: "hang" }
  | { kind: "disconnect" };

export const gate = (): Gate => new Gate();

export const reasoning = (text: string): Part => ({ kind: "reasoning", text });

/** A call whose arguments arrive in small fragments, as they do from real servers. */
export function toolCall(name: string, args: object): Part {
  return rawToolCall(name, ...(JSON.stringify(args).match(/.{1,24}/gsu) ?? []));
}

/** A call with exactly these fragments: for broken JSON, or a gate inside the arguments. */
export function rawToolCall(name: string, ...fragments: (string | Gate)[]): Part {
  return { kind: "tool", name, fragments };
}

/** Ends the reply with this `finish_reason`, such as "length", in place of the usual one. */
export const finish = (reason: string): Part => ({ kind: "finish", reason });

/** An HTTP error; after the stream has begun, an error event within it. */
export function httpError(status: number, message: string, fields: object = {}): Part {
  return { kind: "error", status, body: { error: { message, ...fields } } };
}

/** Sends nothing more until the app gives up. As the first part, not even headers are sent. */
export const hang = (): Part => ({ kind: "hang" });

/** Closes the connection without ending the reply. */
export const disconnect = (): Part => ({ kind: "disconnect" });
