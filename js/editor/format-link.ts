// Makes, changes and removes links.
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { enclosing, type SyntaxNode, targets, touching, wordsBetween } from "./format-command";
import type { Span } from "./spans";

/** A citation or a live number. */
const isBound = (state: EditorState, { from, to }: Span) => /\]\(<?(?:source:|artifact:[\d@]+\?)/.test(state.sliceDoc(from, to));

/** The parts of a span that are outside those. */
function unbound(state: EditorState, span: Span): Span[] {
  const bound = touching(state, "Link", span).filter((link) => isBound(state, link));
  if (bound.length === 0) return [span];
  return [...bound, { from: span.to }].flatMap((next, nth) => wordsBetween(state, bound[nth - 1]?.to ?? span.from, next.from) ?? []);
}

function linkAt(state: EditorState): SyntaxNode | undefined {
  const { from, to, empty } = state.selection.main;
  const overlapping = touching(state, "Link", { from, to }).filter((node) => empty || (node.from < to && from < node.to));
  const isMeant = (node: SyntaxNode) => !isBound(state, node) || (node.from <= from && to <= node.to);
  // Any text in brackets is parsed as a link, but only one with an address after them is one.
  return overlapping.filter(isMeant).find((node) => node.getChildren("LinkMark").length > 2 || node.getChild("LinkLabel"));
}

function addressOf(link: SyntaxNode): SyntaxNode | undefined {
  const closing = link.getChildren("LinkMark")[1]!;
  return link.getChildren("URL").find((node) => node.from > closing.from);
}

/** Null if the selection is in no link. */
export function addressAt(state: EditorState): string | null {
  const link = linkAt(state);
  if (!link) return null;
  const address = addressOf(link);
  return address ? state.sliceDoc(address.from, address.to).replace(/^<(.*)>$/, "$1") : "";
}

function destination(typed: string): string {
  const isEmail = /^[^\s@/:]+@[^\s@/]+\.\w+$/.test(typed);
  const isHost = /^[\p{L}\d-]+(?:\.[\p{L}\d-]+)+(?::\d+)?(?:[/?#]|$)/u.test(typed);
  const address = (isEmail ? "mailto:" : isHost ? "https://" : "") + typed;
  return address.replace(/[\s<>|\\]/g, encodeURIComponent).replaceAll("(", "%28").replaceAll(")", "%29");
}

export function setLink(state: EditorState, typed: string): TransactionSpec {
  const address = destination(typed);
  const link = linkAt(state);
  if (link) {
    const old = addressOf(link);
    if (old) return { changes: { from: old.from, to: old.to, insert: address } };
    return { changes: { from: link.getChildren("LinkMark")[1]!.to, to: link.to, insert: `(${address})` } };
  }
  const changes = state.changes(
    targets(state).flatMap((span) => unbound(state, span)).map(({ from, to }) => {
      if (from === to) return { from, insert: `[${typed.replace(/[[\]|\\]/g, "\\$&")}](${address})` };
      const brackets = [...state.sliceDoc(from, to).matchAll(/\\.|[[\]]|\\$/g)].filter(([found]) => found.length === 1);
      const bare = brackets.map(({ index }) => from + index).filter((at) => !enclosing(state, "InlineCode", { from: at, to: at + 1 }));
      // After an exclamation mark it would be a picture.
      const bang = from > 0 && state.sliceDoc(from - 1, from) === "!" ? [from - 1] : [];
      return [{ from, insert: "[" }, [...bang, ...bare].map((at) => ({ from: at, insert: "\\" })), { from: to, insert: `](${address})` }];
    }),
  );
  return { changes, selection: { anchor: changes.mapPos(state.selection.main.to, 1) } };
}

export function removeLink(state: EditorState): TransactionSpec {
  const link = linkAt(state);
  const closing = link?.getChildren("LinkMark")[1];
  return link && closing ? { changes: [{ from: link.from, to: link.from + 1 }, { from: closing.from, to: link.to }] } : {};
}
