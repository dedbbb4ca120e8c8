// A list of choices at the cursor. The focus stays in the text, where typing may narrow the list.
import { type EditorState, Prec, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { type Command, EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { IconNode } from "lucide";
import { element, icon } from "../../preview/dom";
import { placement, visibleArea } from "./elements";

export interface Item {
  name: string;
  icon: IconNode;
  /** Other words that find it. */
  words?: string;
  run: (view: EditorView) => unknown;
}

export interface Menu {
  label: string;
  items: Item[];
  /** It hangs from this, or else from the cursor. */
  opener?: HTMLElement;
  /** What is typed from here on, after `trigger`, narrows the list, and is removed by a choice. */
  query?: { from: number; trigger: string };
}

interface Open extends Menu {
  shown: Item[];
  active: number;
}

const TALLEST = 420;

export const setMenu = StateEffect.define<Menu | null>();
const setActive = StateEffect.define<number>();

function matching(items: Item[], typed: string): Item[] {
  const starts = (text: string) => ` ${text}`.toLowerCase().includes(` ${typed.toLowerCase()}`);
  const byName = items.filter((item) => starts(item.name));
  return [...byName, ...items.filter((item) => !byName.includes(item) && starts(item.words ?? ""))];
}

function follow(menu: Open, { changes, newDoc, newSelection: { main }, selection, startState }: Transaction): Open | null {
  if (!menu.query) return selection && !selection.eq(startState.selection) ? null : menu;
  const { trigger } = menu.query;
  const from = changes.mapPos(menu.query.from, trigger ? 1 : -1);
  if (!main.empty || main.head < from + trigger.length || main.head > from + 60) return null;
  // Only typing makes a query: moving over text that was there must not offer it for removal.
  if (changes.empty && main.head !== startState.selection.main.head) return null;
  const text = newDoc.sliceString(from, main.head);
  const typed = text.slice(trigger.length);
  const shown = text.startsWith(trigger) && !/^\s/.test(typed) ? matching(menu.items, typed) : [];
  if (shown.length === 0) return null;
  const isSame = shown.length === menu.shown.length && shown.every((item, nth) => item === menu.shown[nth]);
  return { ...menu, query: { from, trigger }, ...(isSame ? {} : { shown, active: 0 }) };
}

const menuField = StateField.define<Open | null>({
  create: () => null,
  update(menu, transaction) {
    for (const effect of transaction.effects) {
      if (effect.is(setMenu)) return effect.value && { ...effect.value, shown: effect.value.items, active: 0 };
      if (effect.is(setActive)) return menu && { ...menu, active: effect.value };
    }
    return menu && (transaction.docChanged || transaction.selection) ? follow(menu, transaction) : menu;
  },
});

/** A second press of its opener closes it. */
export function openMenu(view: EditorView, menu: Menu): void {
  const isOpen = menu.opener !== undefined && view.state.field(menuField)?.opener === menu.opener;
  view.focus();
  view.dispatch({ effects: setMenu.of(isOpen ? null : menu), scrollIntoView: !menu.opener });
}

function choose(view: EditorView, { query }: Open, item: Item): void {
  const changes = query && { from: query.from, to: view.state.selection.main.head };
  view.dispatch({ changes, effects: setMenu.of(null), userEvent: "input.menu" });
  view.focus();
  item.run(view);
}

const whenOpen = (act: (view: EditorView, menu: Open) => void): Command => (view) => {
  const menu = view.composing ? null : view.state.field(menuField);
  if (menu) act(view, menu);
  return menu !== null;
};
const step = (by: number) => whenOpen((view, { active, shown }) => view.dispatch({ effects: setActive.of((active + by + shown.length) % shown.length) }));
const accept = whenOpen((view, menu) => choose(view, menu, menu.shown[menu.active]!));
const close = whenOpen((view) => view.dispatch({ effects: setMenu.of(null) }));

let menus = 0;

const list = ViewPlugin.define(
  (view) => {
    const id = `editor-menu-${menus++}`;
    const box = Object.assign(element("div", "editor-menu"), { id, role: "listbox", tabIndex: 0 });
    box.onmousedown = (event) => event.preventDefault();

    function option(item: Item, nth: number): HTMLElement {
      const made = Object.assign(element("div", "", icon(item.icon), element("span", "", item.name)), { id: `${id}-${nth}`, role: "option" });
      made.onclick = () => choose(view, view.state.field(menuField)!, item);
      made.onmousemove = () => made.ariaSelected === "true" || view.dispatch({ effects: setActive.of(nth) });
      return made;
    }

    function read() {
      const menu = view.state.field(menuField);
      const anchor = menu && (menu.opener?.getBoundingClientRect() ?? view.coordsAtPos(menu.query?.from ?? view.state.selection.main.head));
      if (!anchor) return null;
      const area = visibleArea(view);
      const [above, below] = [anchor.top - area.top - 4, area.bottom - anchor.bottom - 4];
      const wanted = Math.min(box.scrollHeight + 2, TALLEST);
      const isBelow = below >= wanted || below >= above;
      const height = Math.min(wanted, Math.max(96, isBelow ? below : above));
      const top = isBelow ? anchor.bottom + 4 : anchor.top - 4 - height;
      return { ...placement(view, anchor.left, top, box.offsetWidth, height), maxHeight: `${height}px` };
    }
    const measure = () => box.isConnected && view.requestMeasure({ key: box, read, write: (style) => Object.assign(box.style, style) });

    return {
      id,
      measure,
      update({ state, startState, geometryChanged }: ViewUpdate) {
        const [menu, old] = [state.field(menuField), startState.field(menuField)];
        if (!menu) return box.remove();
        if (menu.shown !== old?.shown) box.replaceChildren(...menu.shown.map(option));
        if (!box.isConnected) view.dom.append(box);
        box.ariaLabel = menu.label;
        [...box.children].forEach((child, nth) => (child.ariaSelected = String(nth === menu.active)));
        if (old && menu.active !== old.active) box.children[menu.active]?.scrollIntoView({ block: "nearest" });
        if (menu !== old || geometryChanged) measure();
      },
      destroy: () => box.remove(),
    };
  },
  {
    eventObservers: {
      scroll() {
        this.measure();
      },
    },
  },
);

const isMenuOpen = (state: EditorState) => state.field(menuField) !== null;

export const menu = [
  menuField,
  list,
  EditorView.focusChangeEffect.of((state, hasFocus) => (!hasFocus && isMenuOpen(state) ? setMenu.of(null) : null)),
  EditorView.contentAttributes.of((view) => {
    const [open, id] = [view.state.field(menuField), view.plugin(list)?.id];
    return open && id ? { "aria-haspopup": "listbox", "aria-controls": id, "aria-activedescendant": `${id}-${open.active}` } : null;
  }),
  Prec.highest(
    keymap.of([
      { key: "ArrowDown", run: step(1) },
      { key: "ArrowUp", run: step(-1) },
      { key: "Enter", run: accept },
      { key: "Tab", run: accept },
      { key: "Escape", run: close, stopPropagation: true },
    ]),
  ),
];
