// Reads the plain text that a spreadsheet puts on the clipboard.

const CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/gy;

/** The cells as markdown, or null if the text is not a rectangle of them. */
export function tabSeparated(text: string): string[][] | null {
  if (!text.includes("\t")) return null;
  const rows: string[][] = [[]];
  for (const [whole, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n+$/, "").matchAll(CELL)) {
    // A spreadsheet quotes only what needs it, so other quotes are the cell's own.
    const value = quoted === undefined ? plain! : /["\t\n]/.test(quoted) ? quoted.replaceAll('""', '"') : whole.trimEnd();
    rows.at(-1)!.push(value.trim().replace(/[\\|*`[\]]|(?<!\w)_|_(?!\w)/g, "\\$&").replace(/\s*\n\s*/g, "<br>").replaceAll("\t", " "));
    if (end === "") break;
    if (end === "\n") rows.push([]);
  }
  const isIndented = rows.length > 1 && rows.every((row) => row[0] === "");
  return !isIndented && rows.every((row) => row.length === rows[0]!.length) ? rows : null;
}
