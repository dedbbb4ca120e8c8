// The chats and replies that are measured.
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { expect, fence, Gate, lines, type Part, python } from "../support/fixtures";

export const NOTES = `# Notes\n\n${lines(30, (n) => `Point ${n} is **settled**, and the rest can wait until Monday.\n`)}`;

export const lastWords = (title: string): string => `That is all for ${title}.`;

/** Imports a chat, and gives its id. Each reply has code, and in every fifth it is long enough to be an artifact. */
export async function importChat(page: Page, title: string, messages: number): Promise<string> {
  const reply = (n: number) => {
    const code = lines(6, (line) => `total_${line} = sum(row["price"] * ${n} for row in rows)  # step ${line}`);
    const script = n % 10 === 0 ? fence("python", python(`step_${n}`)) : "";
    const end = n === messages ? lastWords(title) : "Ask if you want more.";
    return `Here is **answer ${n}**, which uses \`sum\`.\n\n${fence("python", code)}- It is short\n- It is quick\n\n${script}${end}`;
  };
  const nodes = Array.from({ length: messages }, (_, index) => {
    const [role, text] = index % 2 ? ["assistant", reply(index + 1)] : ["user", `How do I add up column ${index}?`];
    const message = { author: { role }, content: { content_type: "text", parts: [text] } };
    return [`n${index + 1}`, { parent: index ? `n${index}` : null, message }];
  });
  const chat = { conversation_id: title, title, create_time: 1_700_000_000, mapping: Object.fromEntries(nodes), current_node: `n${messages}` };
  const response = await page.request.post("/api/app/import", { data: Buffer.from(JSON.stringify([chat])) });
  await expect(response).toBeOK();
  return (await response.json()).id;
}

/** Paragraphs and lists, whose last line has the words `line ${count}`. */
export function prose(count: number): string {
  return lines(count, (n) => {
    if (n % 10 === 1) return `## Part ${n}`;
    if ([2, 5, 9].includes(n % 10)) return "";
    if (n % 10 >= 6) return `- An item on line ${n}, with \`code\` in it`;
    return `This is line ${n}, which has **bold words** and runs on for a while.${n % 10 ? "" : "\n"}`;
  });
}

/** A gate that opens by the clock. */
class Wait extends Gate {
  readonly #due: () => number;

  constructor(due: () => number) {
    super();
    this.#due = due;
  }

  override async pass(): Promise<void> {
    const left = this.#due() - performance.now();
    if (left > 0) await sleep(left);
  }
}

/** `text` in tokens of four characters, spread evenly over `seconds`. */
export function paced(text: string, seconds: number): Part[] {
  const tokens = text.match(/.{1,4}/gsu) ?? [];
  let start: number | undefined;
  return tokens.flatMap((token, nth) => [new Wait(() => (start ??= performance.now()) + (seconds * 1000 * nth) / tokens.length), token]);
}
