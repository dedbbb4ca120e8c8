// Finds the markdown link at a place in the text.
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { SyntaxNode } from "./drawn/syntax";

/** The link that holds the character before `at`, or with `side` 1 the one after it. */
export function linkAround(state: EditorState, at: number, side: -1 | 1 = -1): SyntaxNode | undefined {
  for (let node = syntaxTree(state).resolveInner(at, side); node.parent; node = node.parent) if (node.name === "Link") return node;
  return undefined;
}
