import { expect, test } from "@playwright/test";
import { filesOf, placeOf, resolve } from "../frame/files";
import { mended } from "../frame/mend-diagram";

const SOURCE = "==> src/App.jsx <==\na\nb\n==> src/parts/Chart.tsx <==\r\nc\n==> src/parts/index.js <==\n==> rows.json <==\n[]";

test("each file is a range of the source, and a line is named by its file", () => {
  expect(filesOf(SOURCE).map(({ range }) => SOURCE.slice(...range))).toEqual(["a\nb\n", "c\n", "", "[]"]);
  expect([3, 5, 8].map((line) => placeOf(SOURCE, line))).toEqual(["src/App.jsx, line 2", "src/parts/Chart.tsx, line 1", "rows.json, line 1"]);
  expect(placeOf("a\n==> b <==\nc", 3)).toBeUndefined();
});

test("a line of a folded page is named by the file that it came from", () => {
  const page = '<p>\n<script data-file="app.js">\na\nb\n</script>\n<p>';
  expect([1, 4, 6].map((line) => placeOf(page, line))).toEqual(["index.html, line 1", "app.js, line 2", "index.html, line 3"]);
});

test("an import finds its file without its ending, and in another folder", () => {
  const found = (specifier: string) => resolve(filesOf(SOURCE), "src/App.jsx", specifier)?.path;
  expect(["./parts/Chart", "@/parts/Chart", "./Chart"].map(found)).toEqual(Array(3).fill("src/parts/Chart.tsx"));
  expect(["./parts", "../rows.json", "./App", "rows", "@/other/Chart"].map(found)).toEqual(["src/parts/index.js", "rows.json", undefined, undefined, undefined]);
});

test("a diagram's usual slips are mended, line for line", () => {
  for (const [written, drawn] of [
    ["A[Order placed (web)] --> B[Packed]", 'A["Order placed (web)"] --> B["Packed"]'],
    ["A{Is x[0] set?} -->|yes (mostly)| B((Go))", 'A{"Is x[0] set?"} -->|"yes (mostly)"| B(("Go"))'],
    ['A[Say "hi"] -> end', 'A["Say “hi”"] --> end_[end]'],
    ["subgraph Shop (web)", 'subgraph "Shop (web)"'],
    ["style A fill:rgb(1,2,3)", "style A fill:rgb(1,2,3)"],
  ]) {
    expect(mended(`flowchart TD\n${written}`)).toBe(`flowchart TD\n${drawn}`);
  }
  expect(mended("pie\nDogs: 40%")).toBe('pie\n"Dogs" : 40');
});
