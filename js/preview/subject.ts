// What a preview shows, as its element's attributes say.
import { type Kind, KINDS } from "../frame/protocol";

export interface Subject {
  kind: Kind;
  source: string;
  /** JSON of its tables, or "" if it has none. */
  data: string;
  name: string;
  mode: string;
  id: number | null;
  version: number;
}

export function subjectOf(element: Element): Subject {
  const read = (name: string) => element.getAttribute(name) ?? "";
  return {
    kind: KINDS.find((kind) => kind === read("kind")) ?? "html",
    source: read("source"),
    data: read("data"),
    name: read("name") || "Preview",
    mode: read("mode"),
    id: Number(read("artifact-id")) || null,
    version: Number(read("version")),
  };
}

export const isPicture = ({ kind }: Subject): boolean => kind === "svg" || kind === "mermaid";
