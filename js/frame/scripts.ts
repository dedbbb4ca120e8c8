// Prepares one of an artifact's scripts: compiles it, reports what is wrong, and finds its libraries.
import type { Compiled } from "./compiler/compile";
import type { Names } from "./compiler/survey";
import type { Dialect } from "./compiler/tree";
import type { Libraries } from "./libraries";
import type { Job } from "./protocol";
import { report } from "./report";
import { lineAt } from "./source";

export interface Script extends Compiled {
  firstLine: number;
  /** What must load before it. */
  tags: string;
}

export interface Written {
  range: [start: number, end: number];
  dialect: Dialect;
}

/** The names that may lead to a question, or `null` if the page is not to pause: it never asks, or nobody would answer. */
export async function surveyPage({ source, attended }: Job, scripts: Written[], handlers: string[], libraries: Libraries): Promise<Names | null> {
  const pieces = scripts.map(({ range, dialect }) => ({ code: source.slice(...range), dialect }));
  const mentionsOne = [...pieces.map(({ code }) => code), ...handlers].some((code) => /confirm|prompt/.test(code));
  return attended && mentionsOne ? (await libraries.compiler()).survey(pieces, handlers) : null;
}

/** `null` when it does not compile. */
export async function prepareScript(source: string, { range: [start, end], dialect }: Written, asking: Names | null, libraries: Libraries): Promise<Script | null> {
  const firstLine = lineAt(source, start);
  const compiled = (await libraries.compiler()).compile(source.slice(start, end), dialect, start, asking);
  if ("error" in compiled) {
    report("error", compiled.error, firstLine + compiled.line - 1);
    return null;
  }
  const tags = compiled.imports.map(({ specifier, line }) => libraries.tagsForImport(specifier, firstLine + line - 1)).join("");
  return { ...compiled, firstLine, tags };
}

/** The body of a module script that has `require` and `exports` in scope. */
export function asModule(code: string): string {
  return `const { require } = tandemFrame, exports = {}, module = { exports }; {${code}\n}`;
}

export function runScript(text: string, type = ""): void {
  document.head.append(Object.assign(document.createElement("script"), { type, text }));
}
