// Checks the shape and size of what a frame says. The page in it can send anything.
import { FILES } from "../frame/catalog";
import { AREAS, type Changes, DIALOGS, type FromFrame, LEVELS, sizeOf, STORAGE_BYTES, TEXT_LENGTH } from "../frame/protocol";

const FILE_BYTES = 50_000_000;

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string" && value.length <= TEXT_LENGTH;
const count: Check = (value) => Number.isInteger(value) && (value as number) >= 0 && (value as number) < 2 ** 31;
const file: Check = (value) => value instanceof Blob && value.size <= FILE_BYTES;
const oneOf = (values: readonly unknown[]): Check => (value) => values.includes(value);
const orNull = (check: Check): Check => (value) => value === null || check(value);
const isRecord = (value: unknown): value is object => typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Removed keys count too, so replacing all that is stored can come to twice the limit. */
const changes: Check = (value) =>
  isRecord(value) &&
  Object.values(value).every((item) => item === null || (typeof item === "string" && item.length <= STORAGE_BYTES)) &&
  sizeOf(value as Changes) <= 2 * STORAGE_BYTES;

const address: Check = (value) => text(value) && URL.canParse(value as string) && /^(https?|mailto):$/.test(new URL(value as string).protocol);

const SHAPES: Record<FromFrame["type"], Record<string, Check>> = {
  ready: {},
  loaded: {},
  pong: {},
  shown: {},
  "pick-cancelled": {},
  log: { level: oneOf(LEVELS), text, line: orNull(count) },
  notice: { text },
  blank: { blank: oneOf([true, false]) },
  uses: { file: oneOf([...FILES]) },
  storage: { area: oneOf(AREAS), changes, serial: count, bases: changes, since: (value) => isRecord(value) && Object.values(value).every(count) },
  dialog: { dialog: oneOf(DIALOGS), text, value: text },
  link: { url: address },
  copy: { copied: (value) => typeof value === "string" && value.length <= STORAGE_BYTES },
  save: { blob: file, name: text },
  picked: { start: count, end: count },
  height: { height: count },
  exported: { blob: file },
};

export function checked(data: unknown): FromFrame | null {
  const fields = Object(data) as Record<string, unknown>;
  if (typeof fields.type !== "string" || !Object.hasOwn(SHAPES, fields.type)) return null;
  const shape = SHAPES[fields.type as FromFrame["type"]];
  return Object.entries(shape).every(([name, check]) => check(fields[name])) ? (data as FromFrame) : null;
}

/** A dialog that the page waits on. */
export const isQuestion = (message: FromFrame): boolean => message.type === "dialog" && message.dialog !== "alert";
