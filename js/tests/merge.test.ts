// Merging two stored values.
import { expect, test } from "@playwright/test";
import { merged } from "../preview/merge";

const row = (id, fields = {}) => ({ id, text: "a", done: false, ...fields });
const task = (text, done = false) => ({ text, done });

/** The base, mine, theirs, and what comes of them. A case without that cannot be merged. */
const CASES = {
  "rows added at the end": [["a"], ["a", "b"], ["a", "c"], ["a", "c", "b"]],
  "rows added at the start": [[1], [2, 1], [3, 1], [3, 2, 1]],
  "the first rows": [undefined, [row(1)], [row(2)], [row(2), row(1)]],
  "a row that is added again": [["tea"], ["tea", "tea"], ["tea", "jam"], ["tea", "jam", "tea"]],
  "a row that both have from an earlier save": [[1], [1, 2, 4], [1, 2, 3], [1, 2, 3, 4]],
  "a removal and an addition": [[1, 2], [2], [1, 2, 3], [2, 3]],
  "different fields": [{ a: 1, b: 1, c: 1 }, { a: 2, b: 1 }, { a: 1, b: null, c: 1 }, { a: 2, b: null }],
  "a list within an object": [{ rows: [] }, { rows: [1] }, { rows: [2], by: "x" }, { rows: [2, 1], by: "x" }],
  "different fields of one row": [[row(1)], [row(1, { done: true })], [row(2), row(1, { stars: 3 })], [row(2), row(1, { stars: 3, done: true })]],
  "high scores": [[{ score: 50 }], [{ score: 95 }, { score: 50 }], [{ score: 60 }, { score: 50 }], [{ score: 95 }, { score: 60 }, { score: 50 }]],
  "numbers in order": [[1], [1, 2], [1, 3], [1, 2, 3]],
  "a move and an edit": [[row(1), row(2)], [row(2), row(1)], [row(1, { done: true }), row(2), row(3)], [row(2), row(1, { done: true }), row(3)]],
  "an edit and an addition without ids": [[task("a"), task("b")], [task("a", true), task("b")], [task("a"), task("b"), task("c")], [task("a", true), task("b"), task("c")]],
  "different cells of a board": [[[0, 0], [0, 0]], [[1, 0], [0, 0]], [[0, 2], [0, 2]], [[1, 2], [0, 2]]],
  "one field": [{ a: 1 }, { a: 2 }, { a: 3 }],
  "a tick on a row whose place another has taken": [[task("milk"), task("eggs")], [task("milk"), task("jam")], [task("milk"), task("eggs", true)]],
  "a tick on a row whose id another has taken": [[row(1)], [row(1, { text: "rent" })], [row(1, { done: true })]],
  "a count that both raise beside its list": [{ votes: 0, by: [] }, { votes: 1, by: ["a"] }, { votes: 1, by: ["b"] }],
  "lists that go together": [{ names: [], sums: [] }, { names: ["a"], sums: [5] }, { names: ["b"], sums: [5] }],
  "a new column and a new row": [[["a", 1], ["b", 2]], [["a", 1, ""], ["b", 2, ""]], [["a", 1], ["b", 2], ["c", 3]]],
  "one cell": [[0, 0], [1, 0], [2, 0]],
  "a removal and an edit of one row": [[row(1)], [], [row(1, { done: true })]],
  "an edit and a removal of one row": [[row(1)], [row(1, { done: true })], []],
  "two edits of a row without an id": [[task("a")], [task("b")], [task("c"), task("d")]],
  "a move and an edit without ids": [[task("a"), task("b")], [task("b"), task("a")], [task("a", true), task("b")]],
  "two new rows with one id": [[], [row(1)], [row(1, { text: "b" })]],
  "two orders": [[row(1), row(2), row(3)], [row(2), row(1), row(3)], [row(1), row(3), row(2)]],
  "two new boards": [undefined, ["x", "", ""], ["", "o", ""]],
  "a removed key": [[1], undefined, [1, 2]],
  "a list and an object": [[], [1], { a: 1 }],
  "plain values": [1, 1, 2],
};

for (const [name, values] of Object.entries(CASES)) {
  test(`${name}: ${values.length > 3 ? "merged" : "not merged"}`, () => {
    const [base = null, mine = null, theirs = null, result] = values.map((value) => JSON.stringify(value));
    expect(merged(base, mine, theirs)).toBe(result);
  });
}

test("text that is not JSON, or that parsing would change, is not merged", () => {
  for (const mine of ["a,b", "[12345678901234567891]", "[".repeat(100_000) + "]".repeat(100_000)]) expect(merged("[]", mine, "[1]")).toBeUndefined();
});

test("a field may have any name", () => {
  expect(merged("{}", '{"__proto__":{"a":1}}', '{"constructor":2}')).toBe('{"constructor":2,"__proto__":{"a":1}}');
});
