// Prepares one of an artifact's scripts: compiles it, reports what is wrong, and finds its libraries.
import type { Compiled, Dialect } from "./compile";
import type { Libraries } from "./libraries";
import { report } from "./report";
import { lineAt } from "./source";

export interface Script extends Compiled {
  firstLine: number;
  /** What must load before it. */
  tags: string;
}

/** `null` when it does not compile. */
export async function prepareScript(source: string, [start, end]: [number, number], dialect: Dialect, libraries: Libraries): Promise<Script | null> {
  const firstLine = lineAt(source, start);
  const compiled = (await libraries.compiler())(source.slice(start, end), dialect, start);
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
