// Gives a page our copy of each library that it asks for, and names the ones that we lack.
import { byImport, COMPILER, type Wanted } from "./catalog";
import { send } from "./channel";
import { Interruption } from "./interruption";
import { isLocal, pathOf } from "./files";
import { Modules, OWN } from "./modules";
import type { Job } from "./protocol";
import { report } from "./report";

export type Compiler = typeof import("./compiler/compile");

// `currentScript` is only set while this file first runs.
export const LIBRARY_FOLDER = (document.currentScript as HTMLScriptElement).src.replace(/[^/]*$/, "");

export class Libraries {
  /** The page's import map. */
  aliases: Record<string, unknown> = {};
  readonly own: Modules;
  readonly #embedded: Job["files"];
  readonly #taken = new Set<string>();
  readonly #loading = new Map<string, Promise<unknown>>();

  constructor({ files, source }: Job) {
    this.#embedded = files;
    this.own = new Modules(source, !files);
  }

  /** The tags that load what is wanted, less any that the page has been given. */
  tags(wanted: Wanted, line: number | null, as: "script" | "stylesheet" = "script"): string {
    const { library } = this.#announce(wanted, line);
    const files = as === "stylesheet" && library?.stylesheet ? [library.stylesheet] : (library?.scripts ?? []);
    const tag = (file: string) =>
      // `crossorigin` lets an exception from a library keep its message.
      file.endsWith(".css") ? `<link rel="stylesheet" href="${this.#take(file)}">` : `<script crossorigin src="${this.#take(file)}"></script>`;
    return files.filter((file) => !this.#taken.has(file)).map(tag).join("");
  }

  /** `from` is the path of the file that has the import. */
  tagsForImport(specifier: string, line: number | null, from = ""): string {
    const wanted = this.#imported(specifier);
    if (!wanted.library && from && pathOf(from, specifier).startsWith("..")) {
      report("error", `${specifier} leads out of this artifact, and a preview has nothing else.`, line);
      return "";
    }
    if (!specifier.endsWith(".css")) return this.tags(wanted, line);
    if (wanted.library) return this.tags(wanted, line, "stylesheet");
    send({ type: "notice", text: `Not available here: ${specifier}` });
    return "";
  }

  require = (specifier: string): unknown => {
    if (specifier.startsWith(OWN)) return this.own.require(specifier.slice(OWN.length));
    if (specifier.endsWith(".css")) return {};
    const { library, name, part = "" } = this.#imported(specifier);
    if (!library) throw new Interruption(`${name} is not available in a preview.`);
    const whole = Reflect.get(window, library.global) as Record<string, unknown>;
    const member = library.byMember ? whole[part] : undefined;
    return typeof member === "function" ? { __esModule: true, default: member, [part]: member } : whole;
  };

  import = async (specifier: string): Promise<object> => {
    if (specifier.startsWith(OWN)) return this.require(specifier) as object;
    for (const file of this.#announce(this.#imported(specifier), null).library?.scripts ?? []) await this.#load(file);
    const exported = this.require(specifier) as object;
    return { default: exported, ...exported };
  };

  async compiler(): Promise<Compiler> {
    await this.#load(COMPILER);
    return Reflect.get(window, "tandemCompiler") as Compiler;
  }

  #imported(specifier: string): Wanted {
    const alias = this.aliases[specifier];
    return byImport(typeof alias === "string" ? alias : specifier);
  }

  #announce(wanted: Wanted, line: number | null): Wanted {
    if (wanted.mismatch) send({ type: "notice", text: wanted.mismatch });
    if (!wanted.library && !wanted.builtIn) {
      const why = isLocal(wanted.name) || /^[\w-]+\.(js|css)$/.test(wanted.name) ? "this artifact has no such file" : "a preview lacks this library, and has no network";
      send({ type: "notice", text: `Not available here: ${wanted.name}` });
      report("error", `${wanted.name} is not available: ${why}.`, line);
    }
    return wanted;
  }

  #take(file: string): string {
    this.#taken.add(file);
    send({ type: "uses", file });
    if (!this.#embedded) return new URL(file, LIBRARY_FOLDER).href;
    const type = file.endsWith(".css") ? "text/css" : "text/javascript";
    return URL.createObjectURL(new Blob([this.#embedded[file] ?? ""], { type: `${type};charset=utf-8` }));
  }

  async #load(file: string): Promise<void> {
    if (!this.#taken.has(file)) {
      const script = Object.assign(document.createElement("script"), { crossOrigin: "", src: this.#take(file) });
      const loading = new Promise((onload, reject) => {
        const onerror = () => reject(new Error(`Tandem's ${file} could not be loaded.`));
        document.head.append(Object.assign(script, { onload, onerror }));
      });
      // The page should not find it among its own scripts. Out of the document any sooner, WebKit may collect it and never tell.
      this.#loading.set(file, loading.finally(() => script.remove()));
    }
    await this.#loading.get(file);
  }
}
