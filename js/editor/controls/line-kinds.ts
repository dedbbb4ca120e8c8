// The kinds of line that the menus offer.
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { Heading1, Heading2, Heading3, type IconNode, List, ListOrdered, ListTodo, TextQuote, Type } from "lucide";
import { BLOCK_MARKS } from "../format-command";
import { bullets, headingOf, numbers, plainText, quote, tasks } from "../format-lines";

export interface LineKind {
  name: string;
  icon: IconNode;
  words: string;
  mark: string;
  set: (state: EditorState) => TransactionSpec;
}

export const LINE_KINDS: LineKind[] = [
  { name: "Text", icon: Type, words: "paragraph plain", mark: "", set: plainText },
  { name: "Heading 1", icon: Heading1, words: "h1 title", mark: "# ", set: headingOf(1) },
  { name: "Heading 2", icon: Heading2, words: "h2", mark: "## ", set: headingOf(2) },
  { name: "Heading 3", icon: Heading3, words: "h3", mark: "### ", set: headingOf(3) },
  { name: "Bulleted list", icon: List, words: "bullets ul", mark: "- ", set: bullets },
  { name: "Numbered list", icon: ListOrdered, words: "numbers ordered ol", mark: "1. ", set: numbers },
  { name: "Task list", icon: ListTodo, words: "todo to-do checklist checkbox", mark: "- [ ] ", set: tasks },
  { name: "Quote", icon: TextQuote, words: "blockquote", mark: "> ", set: quote },
];

export function kindAt({ doc }: EditorState, at: number): LineKind {
  const marks = BLOCK_MARKS.exec(doc.lineAt(at).text)![0].replace(/\d+[.)]/, "1.").replace(/[*+]/, "-").replace(/\[.\]/, "[ ]").replace(/#{4,}/, "###");
  const found = LINE_KINDS.filter(({ mark }) => marks.trimEnd().endsWith(mark.trimEnd()));
  return found.at(-1)!;
}
