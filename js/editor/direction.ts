// Sets a line of Arabic, Hebrew or another such script from right to left.
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Line, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { decorated } from "./decorated";
import { isVerbatim } from "./embeds";

// Not `dir="auto"`, which would go by the x of a ticked task, or by a review mark's buttons.
const STARTS_RIGHT_TO_LEFT =
  /^\P{L}*(?:(?<=\[)[xX]\]\P{L}*)?(?=\p{L})[\p{scx=Arabic}\p{scx=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

const rightToLeft = Decoration.line({ attributes: { dir: "rtl" } });

/** A table's rows all go by its header, so that the columns keep one order. */
function leadingLine(state: EditorState, line: Line): Line {
  for (let node = syntaxTree(state).resolveInner(line.to, -1); node.parent; node = node.parent) {
    if (node.name === "Table") return state.doc.lineAt(node.from);
  }
  return line;
}

function decorate({ state, viewport }: EditorView): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const line = state.doc.lineAt(at);
    if (STARTS_RIGHT_TO_LEFT.test(leadingLine(state, line).text) && !isVerbatim(state, line.from)) ranges.push(rightToLeft.range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(ranges);
}

export const lineDirections = [EditorView.perLineTextDirection.of(true), decorated(decorate)];
