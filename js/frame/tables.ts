// The results of an app's queries, as its page gets them.
import type { Job } from "./protocol";

/** From this version on, no way out of the seal was found: see `docs/previews.md`. */
const SEALED_CHROMIUM = 156;

export const isSealedWhole = (): boolean => Number(/Chrome\/(\d+)/.exec(navigator.userAgent)?.[1]) >= SEALED_CHROMIUM;

/** `json` has the columns and rows of each, by name. */
export function dataOf(json: string, withRows = true): Job["data"] {
  const tables = JSON.parse(json || "{}") as Record<string, { columns: string[]; rows: unknown[][] }>;
  const records = ({ columns, rows }: (typeof tables)[string]) => rows.map((row) => Object.fromEntries(columns.map((name, nth) => [name, row[nth]])));
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, withRows ? records(table) : []]));
}
