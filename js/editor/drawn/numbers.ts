// A live number: the server's figure in place of the whole link, which is moved over and deleted as one.
import { Prec } from "@codemirror/state";
import { Decoration, type EditorView, keymap, ViewPlugin } from "@codemirror/view";
import { REWRITE } from "../../boot/numbers";
import { linkAround } from "../link-around";
import { Drawing } from "./drawing";
import { drawings } from "./drawings";
import type { Sketch } from "./sketch";
import type { SyntaxNode } from "./syntax";

export const CELL = /^artifact:[\d@]+\?/;
const SIGN = /[\p{Sc}%]/u;

export function liveNumber(sketch: Sketch, node: SyntaxNode, address: string): void {
  const [opening, closing] = node.getChildren("LinkMark") as [SyntaxNode, SyntaxNode];
  const markdown = `[${sketch.text({ from: opening.to, to: closing.from })}](<${address}>)`;
  // What is written may be out of date, so it is not shown while the value is on its way.
  const isAside = !sketch.canHide([node]);
  const widget = new Drawing({ place: "inline", markdown, drawings: sketch.state.field(drawings), alt: "…", isMark: true, isAside });
  if (!isAside) {
    sketch.ranges.push(Decoration.replace({ widget, link: { opening: node, ending: node } }).range(node.from, node.to));
    return keepWithSigns(sketch, node);
  }
  sketch.hide([opening, { from: closing.from, to: node.to }], false);
  if (!sketch.isSource) sketch.ranges.push(Decoration.widget({ widget, side: -4 }).range(node.to));
}

/** A line may break on either side of any drawing, which would part an amount from a sign that is typed beside it. */
function keepWithSigns(sketch: Sketch, { from, to }: SyntaxNode): void {
  const before = Number(SIGN.test(sketch.text({ from: Math.max(0, from - 1), to: from })));
  const after = Number(SIGN.test(sketch.text({ from: to, to: to + 1 })));
  if (before || after) sketch.keepOnOneLine({ from: from - before, to: to + after });
}

function linkOf(view: EditorView, number: Node): SyntaxNode | undefined {
  const at = view.posAtDOM(number);
  return linkAround(view.state, at + 1) ?? linkAround(view.state, at);
}

function openBesideCursor(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const isBeside = (link?: SyntaxNode) => link && link.from <= head && head <= link.to;
  const number = [...view.contentDOM.querySelectorAll<HTMLElement>("[data-number]")].find((number) => isBeside(linkOf(view, number)));
  number?.click();
  return number !== undefined;
}

export const numberEditing = [
  ViewPlugin.define((view) => {
    const rewrite = (event: Event) => {
      const [opening, closing] = linkOf(view, event.target as Node)?.getChildren("LinkMark") ?? [];
      const [, , words] = JSON.parse((event as CustomEvent<string>).detail) as [unknown, unknown, string];
      const insert = words.trim().replace(/[\\[\]<`*_&$|~]/g, "\\$&");
      if (opening && closing) view.dispatch({ changes: { from: opening.to, to: closing.from, insert }, userEvent: "input" });
      view.focus();
    };
    view.dom.addEventListener(REWRITE, rewrite);
    return { destroy: () => view.dom.removeEventListener(REWRITE, rewrite) };
  }),
  Prec.high(keymap.of([{ key: "Alt-Enter", run: openBesideCursor }])),
];
