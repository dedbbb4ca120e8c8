// The files of an artifact that has several. Its source has each after a line such as `==> App.jsx <==`, so a place in
// any of them is a place in that one text. `src/domain/artifact/files` reads them by the same rules.

export interface File {
  path: string;
  range: [start: number, end: number];
  /** The line of the source that is its first. */
  firstLine: number;
}

const HEAD = /^==> (.+) <==\r?$\n?/gm;
const ENDINGS = ["", ...["jsx", "js", "tsx", "ts", "json"].flatMap((ending) => [`.${ending}`, `/index.${ending}`])];

/** The first is where it starts. Empty for an artifact of one file. */
export function filesOf(source: string): File[] {
  const heads = [...source.matchAll(HEAD)];
  if (heads[0]?.index !== 0) return [];
  let firstLine = 2;
  return heads.map(({ 0: head, 1: path = "", index }, nth) => {
    const file: File = { path, range: [index + head.length, heads[nth + 1]?.index ?? source.length], firstLine };
    firstLine += source.slice(...file.range).split("\n").length;
    return file;
  });
}

const FOLDED = /<(style|script)(?: type="module")? data-file="([^"]+)">\n.*?(?=<\/\1>)/gs;
const linesIn = (text: string) => text.split("\n").length;

/** A line of the source as a person would look it up, if the source has several files. */
export function placeOf(source: string, line: number): string | undefined {
  const file = filesOf(source).filter(({ firstLine }) => firstLine <= line).at(-1);
  if (file) return `${file.path}, line ${line - file.firstLine + 1}`;
  // A page may have its styles and scripts folded into it.
  const parts = [...source.matchAll(FOLDED)];
  let inPage = line;
  for (const { 0: text, 2: path = "", index } of parts) {
    const within = line - linesIn(source.slice(0, index));
    if (within > 0 && within < linesIn(text)) return `${path}, line ${within}`;
    if (within > 0) inPage -= linesIn(text) - 1;
  }
  return parts.length > 0 ? `index.html, line ${inPage}` : undefined;
}

export const isLocal = (specifier: string): boolean => /^(\.\.?\/|[@~]\/|\/(?!\/))/.test(specifier);

/** From the top of the artifact. It starts with `..` if it leaves that. */
export function pathOf(from: string, specifier: string): string {
  const parts = specifier.startsWith(".") ? from.split("/").slice(0, -1) : [];
  for (const part of specifier.replace(/^[@~]?\/|[?#].*/g, "").split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Models are loose about folders, so failing the exact path, one that ends the same will do, and then the name alone. */
export function resolve(files: File[], from: string, specifier: string): File | undefined {
  if (!isLocal(specifier)) return undefined;
  const wanted = ENDINGS.map((ending) => pathOf(from, specifier) + ending);
  const name = (path: string) => path.split("/").at(-1);
  const ways = [
    (path: string, own: string) => path === own,
    (path: string, own: string) => `/${own}`.endsWith(`/${path}`) || (path.endsWith(`/${own}`) && !own.startsWith("index.")),
    (path: string, own: string) => specifier.startsWith(".") && name(path) === name(own) && !name(own)?.startsWith("index."),
  ];
  return ways.flatMap((fits) => wanted.flatMap((path) => files.filter((file) => file.path !== from && fits(path, file.path))))[0];
}
