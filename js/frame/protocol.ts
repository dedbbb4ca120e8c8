// What the app and a frame say to each other, and the limits that both keep to.

export const KINDS = ["html", "design", "react", "svg", "mermaid"] as const;
export type Kind = (typeof KINDS)[number];

export const LEVELS = ["log", "warn", "error"] as const;
export type Level = (typeof LEVELS)[number];

export const AREAS = ["local", "session", "cookies"] as const;
export type Area = (typeof AREAS)[number];
export type Items = Record<string, string>;
/** The new value of each key that has changed, or `null` if it was removed. */
export type Changes = Record<string, string | null>;

export const DIALOGS = ["alert", "confirm", "prompt"] as const;
export type Dialog = (typeof DIALOGS)[number];
/** What was typed, "" for a plain OK, or `null` for Cancel. */
export type Answer = string | null;

export type Format = "svg" | "png";
export type Zoom = "in" | "out" | "fit";

export const STORAGE_BYTES = 1_000_000;
export const TEXT_LENGTH = 2_000;

export interface Job {
  kind: Kind;
  source: string;
  dark?: boolean;
  /** A diagram within text: as tall as it needs, and with no zoom. */
  inline?: boolean;
  storage?: Record<Area, Items>;
  /** Whether someone is there to answer the page's questions. At a thumbnail nobody is. */
  attended?: boolean;
  /** The rows of each of its queries, by name. */
  data?: Record<string, object[]>;
  /** Only in a downloaded file: the text of each library file. */
  files?: Record<string, string>;
}

export type ToFrame =
  | { type: "job"; job: Job }
  | { type: "ping" }
  | { type: "picking"; on: boolean }
  | { type: "answer"; answer: Answer }
  | { type: "storage-heard"; area: Area; serial: number }
  | { type: "stored-elsewhere"; changes: Changes }
  | { type: "zoom"; zoom: Zoom }
  | { type: "export"; format: Format };

export interface StorageMessage {
  type: "storage";
  area: Area;
  serial: number;
  /** All that the app has not confirmed. */
  changes: Changes;
  /** For each of those keys, the value that the page had last read or written before. */
  bases: Changes;
  /** For each, the serial of the first message to carry it. */
  since: Record<string, number>;
}

export type FromFrame =
  | { type: "ready" | "shown" | "loaded" | "pong" | "pick-cancelled" }
  | { type: "log"; level: Level; text: string; line: number | null }
  | { type: "notice"; text: string }
  | { type: "blank"; blank: boolean }
  | { type: "uses"; file: string }
  | StorageMessage
  | { type: "dialog"; dialog: Dialog; text: string; value: string }
  | { type: "link"; url: string }
  | { type: "copy"; copied: string }
  | { type: "save"; blob: Blob; name: string }
  | { type: "picked"; start: number; end: number }
  | { type: "height"; height: number }
  | { type: "exported"; blob: Blob };

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function sizeOf(items: Changes): number {
  return Object.entries(items).reduce((sum, [key, value]) => sum + byteLength(key) + byteLength(value ?? ""), 0);
}
