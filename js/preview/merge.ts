// Merges two stored values that were made from the same one, where they are JSON lists or objects.

type Json = null | boolean | number | string | Json[] | { [field: string]: Json };
/** `undefined` is a field or a row that a side does not have. */
type Part = Json | undefined;
type Parts = Map<string, Json>;

const isSame = (one: Part, other: Part) => JSON.stringify(one) === JSON.stringify(other);
const isObject = (part: Part): part is Record<string, Json> => typeof part === "object" && part !== null && !Array.isArray(part);
const fields = (object = {}): Parts => new Map(Object.entries(object));
const idOf = (row: Json) => (isObject(row) ? row.id : undefined);
const areDistinct = (parts: Part[]) => new Set(parts.map((part) => JSON.stringify(part))).size === parts.length;
const only = (these: Parts, not: Parts) => [...these.keys()].filter((key) => !not.has(key));

function clash(): never {
  throw new Error("The two sides cannot both be kept.");
}

/** A value with both sides' changes, or `undefined` if there is none. `null` is a key that is not stored. */
export function merged(base: string | null, mine: string | null, theirs: string | null): string | undefined {
  try {
    const sides: [Part, Part] = [parsed(mine), parsed(theirs)];
    return sides.every((side) => Array.isArray(side) || isObject(side)) ? JSON.stringify(merge(parsed(base), sides[0], sides[1])) : undefined;
  } catch {
    return undefined;
  }
}

/** Only text that would be written back as it is, which a number of twenty digits would not. */
function parsed(text: string | null): Part {
  if (text === null) return undefined;
  const value = JSON.parse(text) as Json;
  return JSON.stringify(value) === text ? value : clash();
}

function merge(base: Part, mine: Part, theirs: Part): Part {
  if (isSame(mine, base) || isSame(mine, theirs)) return theirs;
  if (isSame(theirs, base)) return mine;
  if (isObject(mine) && isObject(theirs) && (base === undefined || isObject(base))) return mergeObjects(fields(base), fields(mine), fields(theirs));
  if (!Array.isArray(mine) || !Array.isArray(theirs)) return clash();
  if (Array.isArray(base)) return mergeLists(base, mine, theirs);
  // Two new boards or pairs of coordinates must not be joined end to end.
  const areRows = (list: Json[]) => areDistinct(list) && list.every((row) => isObject(row) || typeof row === "string");
  return base === undefined && areRows(mine) && areRows(theirs) ? mergeLists([], mine, theirs) : clash();
}

function mergeObjects(base: Parts, mine: Parts, theirs: Parts): Json {
  // Two votes raise a count to the same number. Kept once, it would contradict the list of voters beside it.
  const mayCountTwice = ([key, value]: [string, Json]) =>
    ["number", "object"].includes(typeof value) && isSame(value, theirs.get(key)) && !isSame(value, base.get(key));
  if ([...mine].some(mayCountTwice)) clash();
  return Object.fromEntries(mergeParts([...new Set([...theirs.keys(), ...mine.keys()])], merge, base, mine, theirs));
}

/** A row with other words may be another row, which has taken over the place or the id. */
function mergeRow(base: Part, mine: Part, theirs: Part): Part {
  const isReworded = (row: Part) => isObject(base) && isObject(row) && [...fields(base)].some(([key, was]) => typeof was === "string" && row[key] !== was);
  return areDistinct([base, mine, theirs]) && [mine, theirs].some(isReworded) ? clash() : merge(base, mine, theirs);
}

function mergeParts(keys: string[], mergePart: typeof merge, base: Parts, mine: Parts, theirs: Parts): [string, Json][] {
  const parts = keys.map((key): [string, Part] => [key, mergePart(base.get(key), mine.get(key), theirs.get(key))]);
  return parts.filter((part): part is [string, Json] => part[1] !== undefined);
}

function mergeLists(base: Json[], mine: Json[], theirs: Json[]): Json[] {
  const hasIds = [base, mine, theirs].every((list) => !list.map(idOf).includes(undefined) && areDistinct(list.map(idOf)));
  if (!hasIds && base.length === mine.length && base.length === theirs.length) return mergePlaces(base, mine, theirs);
  const rows = (list: Json[]) => keyed(list, hasIds ? idOf : (row) => row);
  const sides = [rows(base), rows(mine), rows(theirs)] as const;
  if (!hasIds && mayShareAnEdit(...sides)) clash();
  return sortedLike([mine, theirs], mergeParts(order(...sides), mergeRow, ...sides).map(([, row]) => row));
}

/** Where both sides are in the order of some number, as high scores are, so are the merged rows. */
function sortedLike(sides: Json[][], rows: Json[]): Json[] {
  const names = isObject(rows[0]) ? Object.keys(rows[0]).filter((name) => name !== "id") : [];
  const cells = [(row: Json): Part => row, ...names.map((name) => (row: Json) => (isObject(row) ? row[name] : undefined))];
  for (const cell of cells.filter((cell) => rows.every((row) => typeof cell(row) === "number"))) {
    const orders = [1, -1].map((sign) => (one: Json, other: Json) => sign * (Number(cell(one)) - Number(cell(other))));
    const [kept, opposite] = orders.filter((compare) => sides.every((side) => side.slice(1).every((row, at) => compare(side[at]!, row) <= 0)));
    if (kept && !opposite) return rows.sort(kept);
  }
  return rows;
}

/** For a list that has kept its length, such as a board. */
function mergePlaces(base: Json[], mine: Json[], theirs: Json[]): Json[] {
  const known = new Set(base.map((row) => JSON.stringify(row)));
  return base.map((was, at) => {
    const sides = [mine[at], theirs[at]] as const;
    // An edit must not land on another row that has moved into this place.
    const hasMoved = sides.some((row) => known.has(JSON.stringify(row)));
    return hasMoved && areDistinct([was, ...sides]) ? clash() : mergeRow(was, ...sides)!;
  });
}

/** Rows with the same name are told apart by their count. */
function keyed(list: Json[], nameOf: (row: Json) => Part): Parts {
  const counts = new Map<string, number>();
  return new Map(list.map((row) => {
    const name = JSON.stringify(nameOf(row));
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${counts.get(name)} ${name}`, row];
  }));
}

/** With no ids, an edit looks like one row removed and another added. Two edits of a row would leave it there twice. */
function mayShareAnEdit(base: Parts, mine: Parts, theirs: Parts): boolean {
  const hasOwnRow = (side: Parts, other: Parts) => only(side, base).some((key) => !other.has(key));
  // As when a column is added to a grid, which the other side's new rows lack.
  const hasEditedAll = (side: Parts) => base.size > 1 && only(base, side).length === base.size && side.size > 0;
  if ([mine, theirs].some(hasEditedAll)) return true;
  return only(base, mine).some((key) => !theirs.has(key)) && (hasOwnRow(mine, theirs) || hasOwnRow(theirs, mine));
}

/** The order of the side that has moved rows, if one has. Each of the other's rows goes before the one that followed it. */
function order(base: Parts, mine: Parts, theirs: Parts): string[] {
  const shared = (side: Parts) => [...side.keys()].filter((key) => base.has(key) && mine.has(key) && theirs.has(key));
  const [leading, other] = isSame(shared(mine), shared(base)) ? [theirs, mine] : [mine, theirs];
  if (areDistinct([base, mine, theirs].map(shared))) clash();
  const before = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const key of other.keys()) {
    if (leading.has(key)) before.set(key, waiting);
    if (leading.has(key)) waiting = [];
    else waiting.push(key);
  }
  return [...[...leading.keys()].flatMap((key) => [...(before.get(key) ?? []), key]), ...waiting];
}
