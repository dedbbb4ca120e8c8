// Rewrites a page for the frame: our libraries for its CDN's, compiled scripts, and stamped elements.
import { type DefaultTreeAdapterTypes, parse, type Token } from "parse5";
import { byAddress, isWebFont, LIBRARIES } from "./catalog";
import type { Names } from "./compiler/survey";
import type { Dialect } from "./compiler/tree";
import { type File, filesOf } from "./files";
import { withoutRemoteBackgrounds } from "./images";
import type { Libraries } from "./libraries";
import { OWN } from "./modules";
import { AFTER_EARLIER_MODULES } from "./pausing/names";
import { CHECKPOINT, waitingScript } from "./pausing/steps";
import type { Job } from "./protocol";
import { report } from "./report";
import { asModule, inTag, prepareScript, runScript, surveyPage, type Written } from "./scripts";
import { applyEdits, type Edit, insert, named, stamp } from "./source";

type Tag = DefaultTreeAdapterTypes.Element & { sourceCodeLocation: Token.ElementLocation & { startTag: Token.Location } };

const UNSTAMPED = new Set(["html", "head", "meta", "title", "base", "link", "script", "style", "br"]);
const HINTS = /preconnect|prefetch|preload|prerender/i;
const DIALECTS: [RegExp, Dialect][] = [
  [/^((text|application)\/(java|ecma)script)?$/, "classic"],
  [/^module$/, "module"],
  [/^text\/(babel|[jt]sx|typescript)$/, "jsx"],
];

const attribute = (tag: Pick<Tag, "attrs">, name: string) => tag.attrs.find((found) => found.name === name)?.value;

/** The elements that are written in the source, once each: the parser repeats some to mend nesting. */
function tagsIn(parent: DefaultTreeAdapterTypes.ParentNode, found = new Map<number, Tag>()): Map<number, Tag> {
  for (const node of parent.childNodes) {
    if (!("tagName" in node)) continue;
    const start = node.sourceCodeLocation?.startTag?.startOffset;
    if (start !== undefined && !found.has(start)) found.set(start, node as Tag);
    // Mermaid reads its element's HTML as the diagram.
    if (!attribute(node, "class")?.split(/\s+/).includes("mermaid")) tagsIn("content" in node ? node.content : node, found);
  }
  return found;
}

function contentOf({ sourceCodeLocation: { startTag, endTag }, childNodes }: Tag): [number, number] {
  return [startTag.endOffset, endTag?.startOffset ?? childNodes.at(-1)?.sourceCodeLocation?.endOffset ?? startTag.endOffset];
}

const typeOf = (script: Tag) => attribute(script, "type")?.trim().toLowerCase() ?? "";

/** The code that is written in a tag, if it is a script that can be compiled. */
function scriptIn(tag: Tag): Written | null {
  // A script within SVG is escaped as XML, so its source is not its code.
  if (tag.tagName !== "script" || attribute(tag, "src") || !tag.namespaceURI.endsWith("xhtml")) return null;
  const dialect = DIALECTS.find(([pattern]) => pattern.test(typeOf(tag)))?.[1];
  return dialect ? { range: contentOf(tag), dialect } : null;
}

function linkedScript(tag: Tag, { path, range }: File): Written {
  return { range, dialect: /\.(jsx|tsx?)$/.test(path) ? "jsx" : (DIALECTS.find(([pattern]) => pattern.test(typeOf(tag)))?.[1] ?? "classic") };
}

function isInTemplate({ parentNode }: DefaultTreeAdapterTypes.Element): boolean {
  return parentNode !== null && ("tagName" in parentNode ? isInTemplate(parentNode) : parentNode.nodeName === "#document-fragment");
}

class Rewrite {
  /** Scripts in JSX, which run once the page is parsed, as they do under Babel. */
  readonly late: (() => void)[] = [];
  readonly #source: string;
  readonly #libraries: Libraries;
  /** A downloaded page has the network, so what we lack stays in it. */
  readonly #sealed: boolean;
  readonly #asking: Names | null;

  constructor({ source, files }: Job, asking: Names | null, libraries: Libraries) {
    this.#asking = asking;
    this.#source = source;
    this.#libraries = libraries;
    this.#sealed = !files;
  }

  async editsFor(tag: Tag): Promise<Edit[]> {
    const { startOffset: start, endOffset: end, startTag, attrs } = tag.sourceCodeLocation;
    if (tag.tagName === "script" || tag.tagName === "link") {
      const text = tag.tagName === "link" ? this.#link(tag) : await this.#script(tag);
      return text === null ? [] : [{ start, end: Math.max(end, contentOf(tag)[1]), text }];
    }
    if (!this.#sealed) return [];
    if (tag.tagName === "style") return [this.#styles(...contentOf(tag))];
    if (UNSTAMPED.has(tag.tagName)) return [];
    const stamped = insert(start + 1 + tag.tagName.length, stamp(start, Math.max(end, startTag.endOffset)));
    return attrs?.style ? [stamped, this.#styles(attrs.style.startOffset, attrs.style.endOffset)] : [stamped];
  }

  #styles(start: number, end: number): Edit {
    return { start, end, text: withoutRemoteBackgrounds(this.#source.slice(start, end)) };
  }

  /** What stands in for the tag, or `null` to leave it. */
  #link(tag: Tag): string | null {
    const [relation = "", address = ""] = [attribute(tag, "rel"), attribute(tag, "href")];
    if (this.#sealed && HINTS.test(relation)) return "";
    if (!/stylesheet/i.test(relation)) return null;
    const own = this.#libraries.own.at(0, address);
    if (own) return this.#libraries.own.styles(own, attribute(tag, "media")?.replaceAll('"', ""));
    if (!isWebFont(address)) return this.#external(tag, address, "stylesheet");
    report("log", `A system font stands in for ${address}`, tag.sourceCodeLocation.startLine);
    return this.#sealed ? "" : null;
  }

  #external(tag: Tag, address: string, as: "script" | "stylesheet"): string | null {
    if (/^data:/i.test(address)) return null;
    const wanted = byAddress(address);
    const tags = this.#libraries.tags(wanted, tag.sourceCodeLocation.startLine, as);
    return this.#sealed || wanted.library || wanted.builtIn ? tags : null;
  }

  async #script(tag: Tag): Promise<string | null> {
    const address = attribute(tag, "src");
    const range = contentOf(tag);
    const own = address ? this.#libraries.own.at(0, address) : undefined;
    if (address && !own) return this.#external(tag, address, "script");
    if (typeOf(tag) === "importmap") return this.#importMap(tag, this.#source.slice(...range));
    const written = own ? linkedScript(tag, own) : scriptIn(tag);
    if (!written) return null;

    // A module runs once, whether it is linked, imported or both.
    const [{ taken }, path] = [this.#libraries.own, typeOf(tag) === "module" ? own?.path : undefined];
    if (path && taken.has(path)) return `<script type="module">tandemFrame.require(${inTag(JSON.stringify(OWN + path))})</script>`;
    if (path) taken.add(path);
    const script = await prepareScript(this.#source, written, this.#asking, this.#libraries);
    if (!script) return "";
    // It runs late, so a module further down that imports it needs its own way to it.
    if (path && written.dialect === "jsx") taken.delete(path);
    const isModule = script.isModule || path !== undefined;
    const code = named(isModule ? asModule(script.code, path) : script.code, script.firstLine);
    const isDeferred = own && written.dialect === "classic" && attribute(tag, "defer") !== undefined;
    // A script in the page cannot be deferred, but a module waits in the same line.
    if (isDeferred) return `${script.tags}<script type="module">${this.#asking ? AFTER_EARLIER_MODULES : ""}tandemFrame.run(${inTag(JSON.stringify(code))})</script>`;
    if (written.dialect !== "jsx") {
      const ofOwn = `<script${written.dialect === "classic" ? "" : ' type="module"'}>`;
      const startTag = own ? ofOwn : this.#source.slice(tag.sourceCodeLocation.startOffset, range[0]);
      // In a template it would never run, and the rest of the page would never be written.
      const checkpoint = script.hasSteps && !isInTemplate(tag) ? CHECKPOINT : "";
      return `${script.tags}${startTag}${own ? inTag(code) : code}</script>${checkpoint}`;
    }
    this.late.push(() => runScript(code, isModule ? "module" : ""));
    return (script.code.includes(".createElement(") ? this.#libraries.tags({ name: "react", library: LIBRARIES.react }, null) : "") + script.tags;
  }

  #importMap(tag: Tag, json: string): string {
    try {
      Object.assign(this.#libraries.aliases, (JSON.parse(json) as { imports?: object }).imports);
    } catch {
      report("error", "The import map is not valid JSON.", tag.sourceCodeLocation.startLine);
    }
    return "";
  }
}

/** What to write into the frame, and what to do once that is parsed. */
export interface Page {
  html: string;
  /** Whether its code was compiled to pause at a question. */
  asks?: boolean;
  parsed?: () => void | Promise<void>;
}

/** A snippet for someone's own site has Tailwind's classes, and takes its styles for granted. */
function assumesTailwind({ kind, source }: Job): boolean {
  if (filesOf(source).length > 0 && /^@tailwind |^@import ["']tailwindcss|\/components\/ui\//m.test(source)) return true;
  return kind !== "svg" && !/<(style|link)\b|tailwindcss/i.test(source) && /class="[^"]{0,200}\b(bg|text)-[a-z]+-[1-9]00\b/.test(source);
}

async function runInTurn(scripts: (() => void)[]): Promise<void> {
  for (const run of scripts) {
    run();
    const waiting = waitingScript();
    if (waiting) await waiting;
  }
}

export async function htmlPage(job: Job, libraries: Libraries): Promise<Page> {
  // The line that names the first of several files is blanked, so that every offset stays.
  const [start, end] = libraries.own.files[0]?.range ?? [0, job.source.length];
  const html = job.source.slice(0, start).replace(/./g, " ") + job.source.slice(start, end);
  const tags = [...tagsIn(parse(html, { sourceCodeLocationInfo: true })).values()];
  const scripts = tags.flatMap((tag) => scriptIn(tag) ?? []);
  const handlers = tags.flatMap(({ attrs }) => attrs.filter(({ name }) => name.startsWith("on")).map(({ value }) => value));
  const asking = await surveyPage(job, scripts, handlers, libraries);
  const rewrite = new Rewrite(job, asking, libraries);
  const edits: Edit[] = [];
  for (const tag of tags) edits.push(...(await rewrite.editsFor(tag)));
  const assumed = assumesTailwind(job) ? libraries.tagsForImport("tailwindcss", null) : "";
  return { html: assumed + applyEdits(html, edits), asks: asking !== null, parsed: () => runInTurn(rewrite.late) };
}
