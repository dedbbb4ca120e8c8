import { expect, test } from "@playwright/test";
import { stopAt } from "../chart/marks";
import { inWords } from "../chart/values";

const sheet = (by: string, places: number[]) => ({ by, area: [100, 100, 300, 300], stops: places.map((at) => ({ at, points: [[0, at, at, ""]] })) });

test("along an axis, the nearest stop is under the pointer", () => {
  const columns = sheet("x", [120, 200, 280]);
  expect([50, 90, 159, 161, 310, 350].map((x) => stopAt(columns, x, 290))).toEqual([-1, 0, 0, 1, 2, -1]);
  expect(stopAt(sheet("y", [120, 200, 280]), 0, 210), "a sideways bar's label").toBe(1);
  expect(stopAt(sheet("x", []), 200, 200)).toBe(-1);
});

test("a dot counts only from near by", () => {
  const dots = sheet("point", [120, 280]);
  expect([stopAt(dots, 270, 260), stopAt(dots, 280, 120)]).toEqual([1, -1]);
});

test("slices go clockwise from the top, and end at the rim", () => {
  const pie = sheet("angle", [0.25, 0.5, 1]);
  expect([[210, 150], [250, 210], [190, 250], [190, 150], [290, 290]].map(([x, y]) => stopAt(pie, x, y))).toEqual([0, 1, 2, 2, -1]);
});

test("in words, each value goes with its own series", () => {
  const stops = [{ label: "May", points: [[1, 0, 0, "40"]] }, { label: "June", points: [] }];
  expect(inWords({ series: ["Sun", "Rain"], stops })).toBe("May: Rain 40; June: no value");
});

test("in words, a long chart is cut short and an unnamed series is not named", () => {
  const ofLength = (length: number) => inWords({ series: ["value"], stops: Array.from({ length }, (_, n) => ({ label: `${n + 1}`, points: [[0, 0, 0, "5"]] })) });
  expect(ofLength(12)).toMatch(/; 12: 5$/);
  expect(ofLength(15)).toMatch(/; 12: 5; and 3 more, by the arrow keys$/);
});
