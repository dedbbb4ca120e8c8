// Reads the lists of text ranges that the Rust UI sends as JSON.

export interface Span {
  from: number;
  to: number;
}

/** The listed spans, clamped to a text of `length`, which may have changed since they were made. */
export function readSpans<T extends Span>(json: string, length: number): T[] {
  try {
    return (JSON.parse(json) as T[]).map((span) => {
      const from = clamp(span.from, length);
      return { ...span, from, to: Math.max(from, clamp(span.to, length)) };
    });
  } catch {
    // An exception would unwind through WebAssembly; marks are not worth that.
    return [];
  }
}

export function clamp(offset: number, length: number): number {
  return Math.min(Math.max(Math.trunc(offset) || 0, 0), length);
}
