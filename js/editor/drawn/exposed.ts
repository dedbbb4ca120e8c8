// Hidden text is shown where it holds something that the user must see: a marked change, a match, or the end of a selection.
import { getSearchQuery, searchPanelOpen } from "@codemirror/search";
import type { EditorState } from "@codemirror/state";
import { conflicts } from "../conflicts";
import { revealed } from "../reveal";
import { changedSpans } from "../review";
import type { Span } from "../spans";
import { cursorOf } from "./cursor";

const queryOf = (state: EditorState) => (searchPanelOpen(state) && getSearchQuery(state).valid ? getSearchQuery(state) : undefined);

const causes = (state: EditorState) => [cursorOf(state), queryOf(state), changedSpans(state), state.field(conflicts, false), state.field(revealed, false)];

export function exposesOther(before: EditorState, after: EditorState): boolean {
  const old = causes(before);
  return causes(after).some((cause, nth) => cause !== old[nth]);
}

export function markedIn(state: EditorState, { from, to }: Span): Span[] {
  const spans = changedSpans(state).filter((span) => span.from <= to && span.to >= from);
  for (const field of [conflicts, revealed]) state.field(field, false)?.between(from, to, (from, to) => void spans.push({ from, to }));
  return spans;
}

export function matchesIn(state: EditorState, { from, to }: Span): Span[] {
  const spans: Span[] = [];
  const found = queryOf(state)?.getCursor(state, from, to);
  for (let next = found?.next(); next && !next.done; next = found?.next()) spans.push(next.value);
  return spans;
}

/** A test for spans within `area`. A change that takes in more than the span can be seen without it. */
export function exposure(state: EditorState, area: Span): (span: Span) => boolean {
  const [marked, matches, cursor] = [markedIn(state, area), matchesIn(state, area), cursorOf(state)];
  return ({ from, to }) => {
    const isInside = (at: number) => from < at && at < to;
    const endsInside = (span: Span) => isInside(span.from) || isInside(span.to);
    return (
      (cursor !== undefined && endsInside(cursor)) ||
      marked.some((span) => endsInside(span) || (span.from === from && span.to === to)) ||
      matches.some((span) => span.from < to && span.to > from)
    );
  };
}
