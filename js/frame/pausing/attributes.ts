// Compiles a handler attribute just before its event arrives, whenever and however the page added it.
// The attribute keeps its text, which pages search for and save.
import type { Compiler } from "../libraries";
import { lineAt, named, rangeOf } from "../source";
import { isAssigned } from "./listeners";
import { HANDLER_SCOPES } from "./names";

// Taken now, because a periodic table may declare its own `Element`.
const { Element } = window;

export function attributeCompiler(compiler: Compiler, source: string): (event: Event) => void {
  const compiled = new Map<string, string | null>();
  // Past the artifact's end, so that no function in a handler has the id of one in a script.
  let offset = source.length;

  function codeFor(text: string): string | null {
    if (!compiled.has(text)) {
      const code = compiler.compileHandler(text, offset);
      compiled.set(text, code);
      offset += code?.length ?? 0;
    }
    return compiled.get(text) ?? null;
  }

  function compileOn(element: Element, name: string): void {
    const text = element.getAttribute(name);
    // The browser reports one that does not compile.
    const code = text && codeFor(text);
    const present: unknown = code && Reflect.get(element, name);
    if (typeof present !== "function" || isAssigned(present)) return;

    const form: unknown = Reflect.get(element, "form");
    const scopes = [element, form instanceof HTMLFormElement ? form : (Object.create(null) as object), document];
    const maker = `(${HANDLER_SCOPES})=>{with(${HANDLER_SCOPES}[2])with(${HANDLER_SCOPES}[1])with(${HANDLER_SCOPES}[0])return ${code}}`;
    const line = lineAt(source, rangeOf(element)?.start ?? 0);
    const make = window.eval(named(maker, line)) as (scopes: object[]) => unknown;
    Reflect.set(element, name, make(scopes));
  }

  return (event) => {
    // The window's handlers are written on the body.
    const targets = event.eventPhase === event.AT_TARGET && event.currentTarget === window ? [document.body] : event.composedPath();
    for (const target of targets) if (target instanceof Element) compileOn(target, `on${event.type}`);
  };
}

export function listenForAttributes(compileFor: (event: Event) => void): void {
  // The window's `onerror` takes other parameters, and `images.ts` keeps an image's from running.
  const names = Object.keys(HTMLElement.prototype).filter((name) => name.startsWith("on") && name !== "onerror");
  for (const name of names) addEventListener(name.slice(2), compileFor, { capture: true, passive: true });
  // An element's `load` stops short of the window.
  document.addEventListener("load", compileFor, true);
}
