import { expect, test } from "@playwright/test";
import { STORAGE_BYTES, TEXT_LENGTH } from "../frame/protocol";
import { loader } from "./load";

const { checked } = loader("preview/messages")();
const full = "a".repeat(STORAGE_BYTES);

/** A good message, and for each of its fields the values that spoil it. */
const CASES = [
  [{ type: "log", level: "warn", text: "a".repeat(TEXT_LENGTH), line: null }, { level: ["info"], text: ["a".repeat(TEXT_LENGTH + 1), ["a"]], line: [-1, "1"] }],
  [{ type: "notice", text: "" }, { text: [1] }],
  [{ type: "blank", blank: false }, { blank: [0] }],
  [{ type: "uses", file: "react.js" }, { file: ["../boot.js", "react"] }],
  [{ type: "dialog", dialog: "prompt", text: "Name?", value: "" }, { dialog: ["print"], text: [null], value: [null] }],
  [{ type: "link", url: "https://example.com/" }, { url: ["javascript:void 0", " JavaScript:void 0", "data:text/html,a", "file:///a", "/api/app"] }],
  [{ type: "picked", start: 0, end: 2 ** 31 - 1 }, { start: [-1], end: [2 ** 31] }],
  [{ type: "height", height: 10 }, { height: [1.5, NaN, Infinity] }],
  [{ type: "exported", blob: new Blob(["a"]) }, { blob: [{ size: 1 }] }],
  [
    { type: "storage", area: "local", changes: { kept: full, removed: null }, serial: 1, bases: { kept: null, removed: full }, since: { kept: 1, removed: 1 } },
    { area: ["disk"], bases: ["kept", { kept: 1 }, { kept: `${full}a` }], since: [null, [1], { kept: "1" }], serial: [-1], changes: [null, ["a"], new Map(), { a: 1 }, { a: `${full}a` }, { a: "é".repeat(STORAGE_BYTES) }, { [full + full]: "a" }] },
  ],
];

for (const [good, spoilers] of CASES) {
  test(`a ${good.type} message needs each field in its shape`, () => {
    expect(checked(good)).toBe(good);
    for (const [field, values] of Object.entries(spoilers)) {
      for (const [index, value] of [undefined, ...values].entries()) expect(checked({ ...good, [field]: value }) === null, `${field} ${index}`).toBe(true);
    }
  });
}

test("anything of no known type is dropped", () => {
  for (const data of [null, undefined, "ready", {}, { type: ["ready"] }, { type: "job" }, { type: "constructor" }]) expect(checked(data)).toBeNull();
});
