// What the server has drawn, in the place of its markdown: a formula, a diagram, a chart, a picture or a citation's mark.
import { type EditorView, WidgetType } from "@codemirror/view";
import { element } from "../../preview/dom";
import { linkAround } from "../link-around";
import { surroundings } from "../surroundings";
import type { Drawings } from "./drawings";
import { figureAt, removal } from "./figures";
import { MOST_CHARTS } from "./landmarks";

export interface Subject {
  /** A preview stands under its source, while that is shown. */
  place: "inline" | "display" | "preview" | "figure";
  markdown: string;
  drawings?: Drawings;
  /** What a picture says to those who cannot see it. */
  alt?: string;
  isCrowded?: boolean;
  /** It ends a link, whose syntax a press does not open. */
  isMark?: boolean;
  /** It stands after words that say the same, as long as all is well. */
  isAside?: boolean;
}

interface Shown {
  subject: Subject;
  body: HTMLElement;
  html?: string;
  resizing?: ResizeObserver;
}

/** Typing in a formula or a diagram is waited out. */
const PAUSE = 200;
const CROWDED = `<figure class="embed missing"><figcaption>Not drawn: a document draws at most ${MOST_CHARTS} charts and tables.</figcaption></figure>`;

const shown = new WeakMap<HTMLElement, Shown>();
const heights = new Map<string, number>();

export class Drawing extends WidgetType {
  constructor(readonly subject: Subject) {
    super();
  }

  override eq({ subject }: Drawing): boolean {
    return (["place", "markdown", "drawings", "alt", "isCrowded", "isMark", "isAside"] as const).every((key) => subject[key] === this.subject[key]);
  }

  override get estimatedHeight(): number {
    const { place, markdown, isCrowded } = this.subject;
    if (place === "inline") return -1;
    return isCrowded ? 40 : (heights.get(markdown) ?? (/^[$\\]/.test(markdown) ? 56 : 320));
  }

  toDOM(view: EditorView): HTMLElement {
    const { place, markdown, isCrowded } = this.subject;
    const tag = place === "inline" ? "span" : "div";
    const host: HTMLElement = element(tag, `cm-drawing cm-drawing-${place}`);
    host.classList.toggle("cm-aside", this.subject.isAside === true);
    const body = host.appendChild(element(tag, "prose cm-pending", place === "inline" ? (this.subject.alt ?? markdown) : ""));
    if (place !== "inline") body.style.minHeight = `${this.estimatedHeight}px`;
    if (place === "figure") host.append(removeButton(view, host));
    host.addEventListener("mousedown", (event) => press(event, view, host));
    host.addEventListener("click", loadRemoteImage);
    host.addEventListener("click", (event) => openArtifact(event, view));
    host.addEventListener("click", (event) => openCitation(event, view));

    const state: Shown = { subject: this.subject, body };
    state.resizing = new ResizeObserver(() => {
      if (place !== "preview" && !isCrowded && host.offsetHeight) heights.set(markdown, host.offsetHeight);
      view.requestMeasure();
    });
    state.resizing.observe(host);
    shown.set(host, state);
    void fill(state);
    return host;
  }

  // The old drawing stays until the new one is there.
  override updateDOM(host: HTMLElement): boolean {
    const [state, { subject }] = [shown.get(host), this];
    if (state?.subject.place !== subject.place || state.subject.isCrowded !== subject.isCrowded || state.subject.isAside !== subject.isAside) return false;
    const isSame = state.subject.markdown === subject.markdown;
    if (!isSame && subject.place !== "preview") return false;
    state.subject = subject;
    setTimeout(() => state.subject === subject && void fill(state), isSame ? 0 : PAUSE);
    return true;
  }

  override destroy(host: HTMLElement): void {
    shown.get(host)?.resizing?.disconnect();
  }
}

async function fill(state: Shown): Promise<void> {
  const { subject, body } = state;
  const given = subject.isCrowded ? CROWDED : subject.drawings?.get(subject.markdown);
  if (given === undefined) return;
  const html = typeof given === "string" ? given : await given.catch(() => undefined);
  if (state.subject !== subject) return;
  if (html === undefined && state.html === undefined && subject.place !== "inline") body.textContent = "This could not be drawn.";
  // The same HTML is left alone, with the series that were switched off in it.
  if (html !== undefined && html !== state.html) show(body, (state.html = html), subject);
  body.classList.toggle("cm-pending", state.html === undefined);
  body.style.minHeight = "";
  body.querySelector("img")?.setAttribute("alt", subject.alt ?? "");
}

function show(body: HTMLElement, html: string, { place, isMark }: Subject): void {
  body.innerHTML = html.trim();
  // A citation may have been sent with the text before it, of which only its mark is wanted.
  const mark = isMark ? [...body.querySelectorAll(".citation-mark")].at(-1) : undefined;
  if (mark) {
    const link = mark.parentElement!;
    link.replaceChildren(mark);
    body.replaceChildren(link);
  }
  if (place === "inline") {
    const inner = body.querySelector(":scope > .picture > img") ?? body.querySelector(":scope > p:only-child");
    if (inner) body.replaceChildren(...(inner.matches("p") ? inner.childNodes : [inner]));
  }
  // The name is on the line below, so its button joins Remove.
  const name = body.querySelector("figcaption > button");
  const caption = name?.parentElement;
  name?.replaceWith(caption?.previousElementSibling ? "" : name.textContent);
  if (!caption?.textContent.trim()) caption?.remove();
  body.parentElement?.querySelector(".cm-open")?.remove();
  if (name && place === "figure") body.after(Object.assign(name, { className: "cm-remove cm-open", textContent: "Open" }));
}

/** A press selects a picture, and opens the source of a formula. A chart has its own controls. */
function press(event: MouseEvent, view: EditorView, host: HTMLElement): void {
  const { place, markdown, isMark } = shown.get(host)!.subject;
  if (event.button !== 0 || (event.target as Element).closest("button, .embed:not(.missing)")) return;
  event.preventDefault();
  if ((event.target as Element).closest("[data-citation]")) return;
  const at = view.posAtDOM(host);
  const line = view.state.doc.lineAt(at);
  const figure = place === "figure" && figureAt(view.state, at);
  const endOfSource = isMark ? (linkAround(view.state, at)?.to ?? at) : place === "inline" ? at + 1 : markdown.includes("\n") ? view.state.doc.lineAt(line.to + 1).to : line.to - 2;
  if (place !== "preview") view.dispatch({ selection: figure ? { anchor: figure.from, head: figure.to } : { anchor: endOfSource } });
  view.focus();
}

/** Fetching an image sends its address, which can carry the chat out. So it waits for a click. */
function loadRemoteImage({ target }: Event): void {
  const button = (target as Element).closest<HTMLElement>("[data-image]");
  button?.replaceWith(Object.assign(new Image(), { src: button.dataset.image, alt: button.dataset.alt }));
}

function openArtifact({ target }: Event, view: EditorView): void {
  const { artifact, version } = (target as Element).closest<HTMLElement>(".cm-open")?.dataset ?? {};
  if (artifact) view.state.facet(surroundings).onOpen?.(Number(artifact), Number(version));
}

function openCitation(event: Event, view: EditorView): void {
  const json = (event.target as Element).closest<HTMLElement>("[data-citation]")?.dataset.citation;
  if (!json) return;
  event.preventDefault();
  view.state.facet(surroundings).onCite?.(json);
}

function removeButton(view: EditorView, host: HTMLElement): HTMLElement {
  const button = element("button", "cm-remove", "Remove");
  button.type = "button";
  button.addEventListener("click", () => {
    const figure = figureAt(view.state, view.posAtDOM(host));
    if (figure) view.dispatch(removal(view.state, figure));
    view.focus();
  });
  return button;
}
