// Where a new block goes, and the blank lines that set it apart.
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { isVerbatim } from "../embeds";

export interface Placed {
  changes: { from: number; to: number; insert: string };
  /** Where the block starts in the new text. */
  start: number;
}

/** On the line of `at` if that is blank, and otherwise after its outermost block. `roomBelow` leaves a line to go on from. */
export function ownBlock(state: EditorState, at: number, text: string, roomBelow = false): Placed {
  const { doc } = state;
  const hasText = (nth: number) => nth >= 1 && nth <= doc.lines && doc.line(nth).text.trim() !== "";
  const here = doc.lineAt(at);
  const isFree = !hasText(here.number) && !isVerbatim(state, at);
  const line = isFree ? here : doc.lineAt(Math.max(here.to, syntaxTree(state).topNode.childBefore(here.to)?.to ?? 0));
  const lead = !isFree ? "\n\n" : hasText(line.number - 1) ? "\n" : "";
  const blankBelow = [1, 2, 3].findIndex((nth) => line.number + nth > doc.lines || hasText(line.number + nth));
  const isLast = line.number + blankBelow >= doc.lines;
  const wanted = roomBelow ? (isLast ? 2 : 3) : isLast ? 0 : 1;
  const tail = blankBelow < 0 ? "" : "\n".repeat(Math.max(0, wanted - blankBelow));
  const from = isFree ? line.from : line.to;
  return { changes: { from, to: line.to, insert: lead + text + tail }, start: from + lead.length };
}
