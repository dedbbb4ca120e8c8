// An OpenAI-compatible server on loopback that streams the replies a test has queued.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Part, ToolCall } from "./reply";

export const MODEL_NAME = "scripted";

export interface ChatMessage {
  role: string;
  content?: string | { type: string; text?: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatBody {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string } }[];
}

export interface ModelRequest {
  body: ChatBody;
  /** The text of all its messages, for asking what the model was told. */
  prompt: string;
  /** Whether the connection closed before the reply's end. */
  aborted: boolean;
}

export class ScriptedModel {
  /** The chat requests of the current test, oldest first. */
  requests: ModelRequest[] = [];
  #replies: Part[][] = [];
  readonly #unfinished = new Set<ServerResponse>();
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error: unknown) => {
      void new ReplyStream(response).fail(500, { error: { message: String(error) } });
    });
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    // An idle connection that closes just as the app reuses it would fail a turn.
    model.#server.keepAliveTimeout = 0;
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get baseUrl(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** Queues the answer to one request. After a tool call the app asks again, so queue another. */
  reply(...parts: Part[]): this {
    this.#replies.push(parts);
    return this;
  }

  /** Cuts off unfinished replies, and forgets the queue and the recorded requests. */
  reset(): void {
    for (const response of this.#unfinished) response.destroy();
    this.#replies = [];
    this.requests = [];
  }

  async stop(): Promise<void> {
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }

  /** Runs `action` while nothing listens on the model's port. */
  async whileDown(action: () => Promise<void>): Promise<void> {
    const { port } = this.#server.address() as AddressInfo;
    await this.stop();
    try {
      await action();
    } finally {
      await once(this.#server.listen(port, "127.0.0.1"), "listening");
    }
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === "/v1/models") {
      return sendJson(response, 200, { object: "list", data: [{ id: MODEL_NAME, object: "model" }] });
    }
    if (request.url !== "/v1/chat/completions") {
      return sendJson(response, 404, { error: { message: "No such route." } });
    }

    const body = (await json(request)) as ChatBody;
    const recorded = { body, prompt: body.messages.map(textOf).join("\n"), aborted: false };
    this.requests.push(recorded);
    this.#unfinished.add(response);
    response.on("close", () => {
      this.#unfinished.delete(response);
      recorded.aborted = !response.writableEnded;
    });

    const parts = this.#replies.shift();
    // A status that clients do not retry, so that the mistake shows at once.
    if (!parts) return sendJson(response, 400, { error: { message: "The test queued no reply." } });
    await new ReplyStream(response).play(parts);
  }
}

/** One reply on the wire, in the chunks of the Chat Completions API. */
class ReplyStream {
  readonly #response: ServerResponse;
  readonly #id = crypto.randomUUID();
  #calls = 0;

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  async play(parts: Part[]): Promise<void> {
    for (const part of parts) {
      if (typeof part === "string") {
        await this.#delta({ content: part });
        continue;
      }
      switch (part.kind) {
        case "reasoning":
          await this.#delta({ reasoning_content: part.text });
          break;
        case "tool":
          await this.#toolCall(part);
          break;
        case "gate":
          await part.pass();
          break;
        case "finish":
          return this.#finish(part.reason);
        case "error":
          return this.fail(part.status, part.body);
        case "disconnect":
          this.#response.destroy();
          return;
        case "hang":
          return;
      }
    }
    await this.#finish(this.#calls > 0 ? "tool_calls" : "stop");
  }

  async fail(status: number, body: object): Promise<void> {
    if (!this.#response.headersSent) return sendJson(this.#response, status, body);
    await this.#event(JSON.stringify(body));
    this.#response.end();
  }

  async #toolCall({ name, fragments }: ToolCall): Promise<void> {
    const index = this.#calls++;
    const id = `call_${this.#id.slice(0, 8)}_${index}`;
    await this.#delta({
      tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }],
    });
    for (const fragment of fragments) {
      if (typeof fragment !== "string") await fragment.pass();
      else await this.#delta({ tool_calls: [{ index, function: { arguments: fragment } }] });
    }
  }

  async #finish(reason: string): Promise<void> {
    await this.#delta({}, reason);
    await this.#chunk({
      choices: [],
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    });
    await this.#event("[DONE]");
    this.#response.end();
  }

  #delta(delta: object, finish_reason: string | null = null): Promise<void> {
    const role = this.#response.headersSent ? {} : { role: "assistant" };
    return this.#chunk({ choices: [{ index: 0, delta: { ...role, ...delta }, finish_reason }] });
  }

  #chunk(fields: object): Promise<void> {
    const head = { id: this.#id, object: "chat.completion.chunk", created: 0, model: MODEL_NAME };
    return this.#event(JSON.stringify({ ...head, ...fields }));
  }

  // Waits for the write, so that a gate or a disconnect comes after what precedes it.
  #event(data: string): Promise<void> {
    if (!this.#response.headersSent) {
      this.#response.writeHead(200, { "content-type": "text/event-stream" });
    }
    return new Promise((resolve) => this.#response.write(`data: ${data}\n\n`, () => resolve()));
  }
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function textOf({ content }: ChatMessage): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");
}
