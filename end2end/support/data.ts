// A small spreadsheet, and ways to read the tables and charts that are made of one.
import { expect, type Locator } from "@playwright/test";

export const ORDERS = `Day,Region,Product,Revenue
2026-01-15,North,Tea,100
2026-01-20,South,Tea,40
2026-02-03,North,Coffee,250.5
2026-02-17,South,Coffee,60
2026-03-09,North,Tea,30
`;

export const BY_REGION = { group_by: ["Region"], aggregates: [{ fn: "sum", column: "Revenue" }] };

export function file(name: string, content: string | Buffer): { name: string; mimeType: string; buffer: Buffer } {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

export function choice(within: Locator, name: string): Locator {
  return within.getByRole("combobox", { name, exact: true });
}

/** Each row under the header, with " | " between its cells. */
export async function expectRows(within: Locator, rows: string[]): Promise<void> {
  const read = (all: HTMLTableRowElement[]) => all.slice(1).map((row) => [...row.cells].map((cell) => cell.textContent).join(" | "));
  await expect.poll(() => within.getByRole("row").evaluateAll(read)).toEqual(rows);
}

/** The layout of a chart that is in sight. */
export function drawing(within: Locator): Locator {
  return within.getByRole("img", { name: /^Chart:/ }).locator("svg:visible");
}

/** The shapes that have the colour of a series, counted from 1. A legend's swatch is the first `rect`. */
export function marks(within: Locator, shape: "rect" | "circle" | "polyline", series: number): Locator {
  return drawing(within).locator(`${shape}[${shape === "polyline" ? "stroke" : "fill"}^="var(--chart-${series},"]`);
}

export function values(within: Locator): Locator {
  return within.getByRole("application", { name: "Values" });
}

/** Steps through a chart by keyboard, from its first value to its last. */
export async function expectValues(within: Locator, tips: string[]): Promise<void> {
  const read = async (key: string) => {
    await values(within).press(key);
    return (await within.getByRole("tooltip").innerText({ timeout: 1000 })).replace(/\s+/g, " ");
  };
  // A drawing that is about to be replaced may still be there.
  await expect(async () => {
    const seen = [];
    for (const nth of tips.keys()) seen.push(await read(nth ? "ArrowRight" : "Home"));
    expect([...seen, await read("End")]).toEqual([...tips, tips.at(-1)]);
  }).toPass({ timeout: 10_000 });
}
