// Gives the lines of code blocks, quotes and tables a class, which highlighting alone cannot.
import { syntaxTree } from "@codemirror/language";
import type { Range } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView } from "@codemirror/view";
import { decorated } from "./decorated";

const codeLine = Decoration.line({ class: "cm-code-line", attributes: { spellcheck: "false" } });
const lineStyles = new Map([
  ["FencedCode", codeLine],
  ["CodeBlock", codeLine],
  ["Blockquote", Decoration.line({ class: "cm-quote-line" })],
  ["Table", Decoration.line({ class: "cm-table-line" })],
]);
const inlineCode = Decoration.mark({ class: "cm-inline-code" });

function decorate({ state, viewport }: EditorView): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  syntaxTree(state).iterate({
    ...viewport,
    enter({ name, from, to }) {
      if (name === "InlineCode") ranges.push(inlineCode.range(from, to));
      const style = lineStyles.get(name);
      if (!style) return;
      for (let at = Math.max(from, viewport.from); at <= Math.min(to, viewport.to); ) {
        const line = state.doc.lineAt(at);
        ranges.push(style.range(line.from));
        at = line.to + 1;
      }
    },
  });
  return Decoration.set(ranges, true);
}

export const markdownBlocks = decorated(decorate);
