// Things for a scripted model to write.
import { type Part, toolCall } from "./reply";

export const SALES = [
  { name: "North", value: 30 },
  { name: "South", value: 45 },
];

export function drawChart(title: string, data: object[] = SALES): Part {
  return toolCall("chart_generator", { chart_type: "bar", title, data });
}

export function editDocument(...edits: [find: string, replace: string][]): Part {
  return toolCall("edit_document", { edits: edits.map(([find, replace]) => ({ find, replace })) });
}

export function rewriteDocument(content: string): Part {
  return toolCall("update_document", { content });
}

/** Three paragraphs, on lines 1, 3 and 5. */
export const TRIP = "We leave on Monday.\n\nThe hotel is small.\n\nDinner is at eight.";

/** A title and three paragraphs, for a model to restructure. */
export const GARDEN = {
  title: "# Garden proposal",
  lot: "We want to turn the empty lot on Elm Street into a garden. The lot has been unused for six years.",
  budget: "The budget is 4,000 euros. Most of it goes to soil, timber and a water tank.",
  volunteers: "Volunteers will meet every Saturday. The school has offered to help in spring.",
};

export function blocks(...texts: string[]): string {
  return texts.join("\n\n");
}

export const PROPOSAL = blocks(...Object.values(GARDEN));

/** `count` lines, numbered from 1, each with its line feed. */
export function lines(count: number, line: (number: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");
}

export function fence(info: string, body: string): string {
  return `\`\`\`${info}\n${body}\`\`\`\n\n`;
}

/** Python that is long enough to become an artifact. */
export function python(name: string, count = 20): string {
  return lines(count, (number) => `${name}_${number} = ${number}`);
}

export function htmlPage(title: string, body: string, head = ""): string {
  return `<!doctype html>\n<html>\n<head>\n${head}<title>${title}</title>\n</head>\n<body>\n${body}\n</body>\n</html>\n`;
}

/** A PNG of one pixel, in base64. */
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
