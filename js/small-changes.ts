// Describes the step from one text to another as many small changes, in bounded time.
import { diff } from "@codemirror/merge";
import { type Change, minimalChange } from "./minimal-change";

/** A stretch of the old text that starts at `from`, and what is to stand in its place. */
interface Gap {
  from: number;
  before: string;
  after: string;
}

/** The same text at offset `a` of one side and offset `b` of the other. */
interface Anchor {
  a: number;
  b: number;
  length: number;
  previous?: Anchor;
}

const LINES = /[^\n]+/g;
const WORDS = /[\p{L}\p{N}\p{M}]+/gu;
// Scripts without spaces count a character as a word.
const TOKENS = /(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{N}\p{M}])+|./gsu;

// `diff` can overrun its timeout on long, repetitive text, so it is only given short gaps.
const SHORT_GAP = 20_000;
const BUDGET_MS = 150;

/** Sorted changes, in the offsets of `before`, none of which splits a surrogate pair. */
export function smallChanges(before: string, after: string): Change[] {
  if (before === after) return [];
  const gaps = [{ from: 0, before, after }]
    .flatMap((gap) => splitIfLong(gap, LINES, "unique"))
    .flatMap((gap) => splitIfLong(gap, WORDS, "unique"))
    .flatMap((gap) => splitIfLong(gap, LINES, "repeated"));
  const deadline = performance.now() + BUDGET_MS;
  return gaps.flatMap((gap) => {
    const timeout = deadline - performance.now();
    if (isLong(gap) || timeout <= 0) return [trim(gap)].map(toChange);
    return splitByWord(gap, timeout).map(trimIfOneSided).map(toChange);
  });
}

function isLong({ before, after }: Gap): boolean {
  return before.length + after.length > SHORT_GAP;
}

function toChange({ from, before, after }: Gap): Change {
  return { from, to: from + before.length, insert: after };
}

function part(gap: Gap, fromA: number, toA: number, fromB: number, toB: number): Gap {
  return { from: gap.from + fromA, before: gap.before.slice(fromA, toA), after: gap.after.slice(fromB, toB) };
}

function trim(gap: Gap): Gap {
  const { from, to, insert } = minimalChange(gap.before, gap.after) ?? { from: 0, to: 0, insert: "" };
  return part(gap, from, to, from, from + insert.length);
}

// A replaced word goes whole, or undoing the user's typing would take letters out of the new one.
function trimIfOneSided(gap: Gap): Gap {
  const trimmed = trim(gap);
  return trimmed.before && trimmed.after ? gap : trimmed;
}

/** What is left of a long gap between the matches of `pattern` that both sides share. */
function splitIfLong(whole: Gap, pattern: RegExp, kind: "unique" | "repeated"): Gap[] {
  if (!isLong(whole)) return [whole];
  const gap = trim(whole);
  if (!gap.before || !gap.after) return [gap];

  const inAfter = offsets(gap.after, pattern);
  const anchors: Anchor[] = [];
  for (const [text, here] of offsets(gap.before, pattern)) {
    const there = inAfter.get(text) ?? [];
    if (kind === "unique" && (here.length > 1 || there.length > 1)) continue;
    here.forEach((a, index) => {
      const b = there[index];
      if (b !== undefined) anchors.push({ a, b, length: text.length });
    });
  }

  const gaps: Gap[] = [];
  let [a, b] = [0, 0];
  for (const anchor of [...longestChain(anchors), { a: gap.before.length, b: gap.after.length, length: 0 }]) {
    const between = part(gap, a, anchor.a, b, anchor.b);
    if (between.before !== between.after) gaps.push(between);
    [a, b] = [anchor.a + anchor.length, anchor.b + anchor.length];
  }
  return gaps;
}

function offsets(text: string, pattern: RegExp): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const { 0: match, index } of text.matchAll(pattern)) {
    const known = found.get(match);
    if (known) known.push(index);
    else found.set(match, [index]);
  }
  return found;
}

/** The most anchors that are in the same order on both sides, by patience sorting. */
function longestChain(anchors: Anchor[]): Anchor[] {
  const piles: Anchor[] = [];
  for (const anchor of anchors.sort((x, y) => x.a - y.a)) {
    let [low, high] = [0, piles.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (piles[middle]!.b < anchor.b) low = middle + 1;
      else high = middle;
    }
    anchor.previous = piles[low - 1];
    piles[low] = anchor;
  }
  const chain: Anchor[] = [];
  for (let anchor = piles.at(-1); anchor; anchor = anchor.previous) chain.push(anchor);
  return chain.reverse();
}

function splitByWord(gap: Gap, timeout: number): Gap[] {
  const codes = new Map<string, string>();
  const a = encode(gap.before, codes);
  const b = encode(gap.after, codes);
  const gaps: Gap[] = [];
  for (const { fromA, toA, fromB, toB } of diff(a.coded, b.coded, { timeout })) {
    const next = part(gap, a.starts[fromA]!, a.starts[toA]!, b.starts[fromB]!, b.starts[toB]!);
    const last = gaps.at(-1);
    // A lone space between two rewritten words is a coincidence, not text that was kept.
    if (last && gap.before.slice(last.from - gap.from + last.before.length, next.from - gap.from) === " ") {
      last.before += ` ${next.before}`;
      last.after += ` ${next.after}`;
    } else {
      gaps.push(next);
    }
  }
  return gaps;
}

/** Spells each word as one character. A short gap has too few words to reach the surrogates. */
function encode(text: string, codes: Map<string, string>): { coded: string; starts: number[] } {
  let coded = "";
  const starts: number[] = [];
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    const code = codes.get(token) ?? String.fromCharCode(codes.size);
    codes.set(token, code);
    coded += code;
    starts.push(index);
  }
  starts.push(text.length);
  return { coded, starts };
}
