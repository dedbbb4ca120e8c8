// Closes what no content policy covers, for browsers that do not know `Connection-Allowlist`: WebRTC, and the
// look-ups and connections that a browser makes early. It shares its globals with the page, which can get round it.
import { type DefaultTreeAdapterTypes, parseFragment } from "parse5";
import { applyEdits, type Edit } from "./source";

type Rule = (text: string) => string;

interface Policies {
  createPolicy(name: string, rules: Record<"createHTML" | "createScript" | "createScriptURL", Rule>): unknown;
}

const HINTS = /dns-prefetch|preconnect|prerender/gi;
// `currentScript` is only set while this file first runs.
const SEAL_SCRIPT = `<script crossorigin src="${(document.currentScript as HTMLScriptElement).src.replace(/[^/]*$/, "nested.js")}"></script>`;

// Taken now, because a page may declare its own.
const { Element, HTMLLinkElement } = window;

/** A space takes each one's place, so that what is left cannot join into another. */
const withoutHints: Rule = (relation) => relation.replace(HINTS, " ");

/** A nested frame has fresh globals, so it starts by sealing itself. */
const sealedFrame: Rule = (html) => (html.startsWith(SEAL_SCRIPT) ? "" : SEAL_SCRIPT) + sealedMarkup(html);

const ATTRIBUTES = new Map<string, [name: string, rule: Rule]>([
  ["link", ["rel", withoutHints]],
  ["iframe", ["srcdoc", sealedFrame]],
]);

function* editsIn(parent: DefaultTreeAdapterTypes.ParentNode): Generator<Edit> {
  for (const node of parent.childNodes) {
    if (!("tagName" in node)) continue;
    const [name = "", rule] = ATTRIBUTES.get(node.tagName) ?? [];
    const [value, place] = [node.attrs.find((found) => found.name === name)?.value, node.sourceCodeLocation?.attrs?.[name]];
    if (rule && value && place) {
      yield { start: place.startOffset, end: place.endOffset, text: `${name}="${rule(value).replace(/[&"<]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"` };
    }
    yield* editsIn("content" in node ? node.content : node);
  }
}

function sealedMarkup(html: string): string {
  if (!/<link|srcdoc/i.test(html)) return html;
  return applyEdits(html, [...editsIn(parseFragment(html, { sourceCodeLocationInfo: true }))]);
}

function addHeader(httpEquiv: string, content: string): void {
  document.head.appendChild(Object.assign(document.createElement("meta"), { httpEquiv, content })).remove();
}

/** Under Trusted Types, the browser hands the default policy each text that it is about to parse as HTML. */
function filterMarkup(): void {
  const policies = Reflect.get(window, "trustedTypes") as Policies | undefined;
  if (!policies) return;
  // Only `srcdoc` takes HTML as an attribute, and some browsers name the method instead.
  const createHTML = (html: string, _type?: string, sink = "") => (/srcdoc|setAttribute/.test(sink) ? sealedFrame(html) : sealedMarkup(html));
  policies.createPolicy("default", { createHTML, createScript: (code) => code, createScriptURL: (address) => address });
  addHeader("content-security-policy", "require-trusted-types-for 'script'");
  // What a page's own policy makes would not be filtered. Libraries do without.
  for (const holder of [window, Window.prototype]) Reflect.deleteProperty(holder, "trustedTypes");
}

/** A browser acts on a hint as soon as it is set, which is too early for a `MutationObserver`. */
function filterLinks(): void {
  const setAttribute = Reflect.get(Element.prototype, "setAttribute");
  const setAttributeNS = Reflect.get(Element.prototype, "setAttributeNS");
  const filtered = (element: Element, name: string, value: string) =>
    element instanceof HTMLLinkElement && /^rel$/i.test(name) ? withoutHints(String(value)) : value;
  Element.prototype.setAttribute = function (name, value) {
    setAttribute.call(this, name, filtered(this, name, value));
  };
  Element.prototype.setAttributeNS = function (namespace, name, value) {
    setAttributeNS.call(this, namespace, name, filtered(this, name, value));
  };

  const { relList } = Object.getOwnPropertyDescriptors(HTMLLinkElement.prototype);
  function set(this: Element, value: string): void {
    this.setAttribute("rel", value);
  }
  /** That of a copy, so a change to it does nothing. */
  function get(this: Element): DOMTokenList | undefined {
    return relList.get?.call(this.cloneNode());
  }
  Object.defineProperties(HTMLLinkElement.prototype, { rel: { set }, relList: { get, set } });
}

/** Call it once, when the document has a head and nothing of the page. */
export function seal(): void {
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);
  // In Firefox, a `srcdoc` frame does not inherit the header of this name.
  addHeader("x-dns-prefetch-control", "off");
  filterMarkup();
  filterLinks();
}
