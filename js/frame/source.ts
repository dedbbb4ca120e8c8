// Places in an artifact's source: edits to it, and the marks that lead from a running page back to it.

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** The edits must not overlap. */
export function applyEdits(source: string, edits: Edit[]): string {
  let done = 0;
  let result = "";
  for (const { start, end, text } of [...edits].sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(done, start) + text;
    done = end;
  }
  return result + source.slice(done);
}

export function lineAt(source: string, offset: number): number {
  return source.slice(0, offset).split("\n").length;
}

export const STAMP = "data-tandem-at";

/** An attribute that says which part of the source made an element. */
export const stamp = (start: number, end: number): string => ` ${STAMP}="${start}-${end}"`;

export function rangeOf(element: Element): { start: number; end: number } | null {
  const [start, end] = element.closest(`[${STAMP}]`)?.getAttribute(STAMP)?.split("-").map(Number) ?? [];
  return start === undefined || end === undefined ? null : { start, end };
}

/** Names a script after its first line, so that a stack trace tells the line in the artifact. */
export const named = (code: string, firstLine: number): string => `${code}\n//# sourceURL=artifact-line-${firstLine}`;

export function lineInStack(stack: string | undefined): number | null {
  const found = /artifact-line-(\d+):(\d+)/.exec(stack ?? "");
  return found ? Number(found[1]) + Number(found[2]) - 1 : null;
}
