// The bar that floats by a selection.
import { type Command, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { Bold, ChevronDown, Code, Italic, Link, MessageSquarePlus, PenLine, Sparkles, Strikethrough } from "lucide";
import { element, icon } from "../../preview/dom";
import { accessOf } from "../access";
import { beginComment } from "../comments";
import { format } from "../format-command";
import { bold, code, hasStyle, italic, strike } from "../format-inline";
import { addressAt } from "../format-link";
import { surroundings } from "../surroundings";
import { placeAt } from "../tables/table";
import { button, iconButton, placement, visibleArea } from "./elements";
import { kindAt, LINE_KINDS } from "./line-kinds";
import { linkForm } from "./link-form";
import { openMenu } from "./menu";

const STYLES = [
  ["Bold", Bold, bold, "StrongEmphasis"],
  ["Italic", Italic, italic, "Emphasis"],
  ["Strikethrough", Strikethrough, strike, "Strikethrough"],
  ["Code", Code, code, "InlineCode"],
] as const;
const GAP = 8;
/** Clears the handles under a selection made by touch. The system's own menu is above it. */
const TOUCH_GAP = 32;

class FormatBar {
  private readonly bar: HTMLElement = Object.assign(element("div", "format-bar"), { role: "toolbar", ariaLabel: "Format", hidden: true });
  private readonly styles = STYLES.map(([name, shapes, change]) => iconButton(name, shapes, () => format(change)(this.view)));
  private readonly link = iconButton("Link", Link, () => this.askForLink());
  private readonly kindName = element("span", "");
  private readonly kind = button({ class: "worded", "aria-haspopup": "listbox" }, () => this.offerKinds(), this.kindName, icon(ChevronDown));
  private readonly remarks = [
    button({ class: "worded remark", "aria-label": "Comment", title: "Comment" }, () => beginComment("comment")(this.view), icon(MessageSquarePlus), element("span", "", "Comment")),
    button({ class: "worded remark", "aria-label": "Suggest", title: "Suggest" }, () => beginComment("suggest")(this.view), icon(PenLine), element("span", "", "Suggest")),
  ];
  private readonly listening = new AbortController();
  private form: HTMLElement | null = null;
  private isDragging = false;
  private isUnwanted = false;

  constructor(private readonly view: EditorView) {
    const { onAsk } = view.state.facet(surroundings);
    this.bar.append(this.kind, ...this.styles, this.link, ...this.remarks);
    if (onAsk) this.bar.append(button({ class: "worded ask" }, () => onAsk(), icon(Sparkles), "Ask"));
    this.bar.onkeydown = (event) => this.onKey(event);
    view.dom.append(this.bar);

    const options = { signal: this.listening.signal, capture: true };
    const setDragging = (isDragging: boolean) => {
      this.isDragging = isDragging;
      this.refresh();
    };
    view.contentDOM.addEventListener("mousedown", () => setDragging(true), options);
    for (const type of ["mouseup", "dragend", "keydown"]) addEventListener(type, () => this.isDragging && setDragging(false), options);
    for (const type of ["scroll", "focusin", "focusout", "compositionend"]) view.dom.addEventListener(type, () => this.refresh(), options);
    visualViewport?.addEventListener("resize", () => this.refresh(), options);
  }

  update({ selectionSet, docChanged, geometryChanged, transactions }: ViewUpdate): void {
    // Tab selects a cell's text so that it can be typed over, which is no wish to format it.
    if (selectionSet) this.isUnwanted = transactions.some((transaction) => transaction.isUserEvent("select.cell"));
    if (selectionSet || docChanged || geometryChanged) this.refresh();
  }

  destroy(): void {
    this.listening.abort();
    this.bar.remove();
    this.form?.remove();
  }

  focus(): boolean {
    if (!this.bar.hidden) this.rove(this.buttons()[0]!).focus();
    return !this.bar.hidden;
  }

  askForLink(): void {
    this.form?.remove();
    const form = linkForm(this.view, () => this.view.focus());
    form.onkeydown = (event) => this.onKey(event);
    // It grows with its address.
    form.oninput = () => this.refresh();
    this.form = this.view.dom.appendChild(form);
    // Asking for a position runs a pending `show`, which closes a form that lacks the focus.
    form.querySelector("textarea")?.focus({ preventScroll: true });
    form.querySelector("textarea")?.select();
    Object.assign(form.style, this.position(form));
  }

  private offerKinds(): void {
    const current = kindAt(this.view.state, this.view.state.selection.main.from);
    const items = LINE_KINDS.map((kind) => ({ ...kind, run: kind === current ? () => true : format(kind.set) }));
    openMenu(this.view, { label: "Turn into", items, opener: this.kind });
  }

  private buttons(): HTMLButtonElement[] {
    return [...this.bar.querySelectorAll<HTMLButtonElement>("button:not([hidden])")];
  }

  /** The bar is one tab stop. */
  private rove(stop: HTMLButtonElement): HTMLButtonElement {
    for (const each of this.buttons()) each.tabIndex = each === stop ? 0 : -1;
    return stop;
  }

  private onKey(event: KeyboardEvent): void {
    const buttons = this.buttons();
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Escape" && !event.isComposing) this.view.focus();
    else if (at >= 0 && next !== undefined) this.rove(buttons.at(next % buttons.length)!).focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  private refresh(): void {
    if (this.bar.hidden && !this.form && this.view.state.selection.main.empty) return;
    this.view.requestMeasure({ key: this, read: () => this.show() });
  }

  // The bar is outside the text, so writing to it while measuring disturbs nothing that CodeMirror has read.
  private show(): void {
    const { view, bar } = this;
    const { state } = view;
    if (this.form && !this.form.contains(document.activeElement)) {
      this.form.remove();
      this.form = null;
    }
    const isFocused = view.hasFocus || bar.contains(document.activeElement);
    bar.hidden = state.selection.main.empty || !isFocused || this.isDragging || this.isUnwanted || view.composing || this.form !== null;
    if (this.form) Object.assign(this.form.style, this.position(this.form));
    if (bar.hidden) return;

    STYLES.forEach(([, , , node], nth) => (this.styles[nth]!.ariaPressed = String(hasStyle(state, node))));
    this.link.ariaPressed = String(addressAt(state) !== null);
    this.kindName.textContent = kindAt(state, state.selection.main.from).name;
    this.kind.ariaLabel = `Turn into, now ${this.kindName.textContent}`;
    const { canEdit, canComment } = accessOf(state);
    for (const each of bar.querySelectorAll("button")) each.hidden = this.remarks.includes(each) ? !canComment : !canEdit;
    this.kind.hidden ||= placeAt(state) !== null;
    if (!bar.contains(document.activeElement)) this.rove(this.buttons()[0]!);
    Object.assign(bar.style, this.position(bar));
  }

  private position({ offsetWidth: width, offsetHeight: height }: HTMLElement) {
    const { view } = this;
    const { from, to } = view.state.selection.main;
    const area = visibleArea(view);
    const start = (from >= view.viewport.from && view.coordsAtPos(from, 1)) || { ...area, bottom: area.top };
    const end = (to <= view.viewport.to && view.coordsAtPos(to, -1)) || { ...area, top: area.bottom };
    const isTouch = matchMedia("(pointer: coarse)").matches;
    const [above, below] = [start.top - GAP - height, end.bottom + (isTouch ? TOUCH_GAP : GAP)];
    // With no room under a touched selection, it goes above the system's menu.
    const top = isTouch ? (below + height <= area.bottom ? below : above - 2 * TOUCH_GAP) : above >= area.top ? above : below;
    const left = end.top - start.top < 8 ? (start.left + end.right - width) / 2 : start.left;
    return placement(view, left, top, width, height);
  }
}

export const formatBar = ViewPlugin.fromClass(FormatBar);

export const focusFormatBar: Command = (view) => view.plugin(formatBar)?.focus() ?? false;

export const askForLink: Command = (view) => {
  view.plugin(formatBar)?.askForLink();
  return true;
};
