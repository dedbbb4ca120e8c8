// Run by scripts/notices, from the repository's root.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inflateSync } from "node:zlib";

type Library = { name: string; licence: string; texts: string[]; note?: string };
type Crate = { name: string; version: string; license?: string; authors: string[]; source?: string; manifest_path: string };
type Locked = { version: string; license?: string; dev?: boolean; os?: string[] };

const read = (path: string) => readFileSync(path, "utf8");
const cargo = (...args: string[]) =>
  execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: 1 << 28 });

/** At any depth, because fonts and vendored code bring their own. */
function licenceTexts(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(node_modules|tests?|examples)$/.test(entry.name) ? [] : licenceTexts(path);
    const isNamedSo = /licen[cs]e|^(copying|copyright|notice|third.?party)/i.test(entry.name);
    const isCode = /\.(rs|[cm]?[jt]s|map|json|svg|py|sh|toml)$/.test(entry.name);
    return (isNamedSo || /\/licen[cs]es$/i.test(folder)) && !isCode ? [read(path)] : [];
  });
}

/** two-face keeps these as zlib over bincode: a count, then a kind, a text and a path for each. */
function syntaxes(folder: string): Library[] {
  const kinds = ["Sublime's", "MIT", "BSD-2-Clause", "BSD-2-Clause", "Unlicense", "BSD-3-Clause", "Apache-2.0", "WTFPL"];
  const data = inflateSync(readFileSync(join(folder, "generated/acknowledgements_full.bin")));
  let at = 0;
  const take = (bytes: number) => data.subarray(at, (at += bytes));
  const length = () => Number(take(8).readBigUInt64LE());
  return Array.from({ length: length() }, () => {
    const licence = kinds[take(4).readUInt32LE()];
    const text = take(length()).toString();
    const path = take(length()).toString();
    if (!licence || !path.startsWith("syntaxes/")) throw new Error("two-face has changed how it stores licences");
    return { name: `two-face ${dirname(path)}`, licence, texts: [text] };
  });
}

function crates(): Library[] {
  const halves = [[], ["--no-default-features", "--features", "split", "--target", "wasm32-unknown-unknown"]];
  const lines = halves.flatMap((half) => cargo("tree", "-e", "normal", "--prefix", "none", ...half).split("\n"));
  const used = new Set(lines.map((line) => line.split(" ", 2).join(" ")));
  const all: Crate[] = JSON.parse(cargo("metadata", "--format-version", "1")).packages;
  return all
    .filter((crate) => crate.source && used.has(`${crate.name} v${crate.version}`))
    .flatMap((crate) => {
      const folder = dirname(crate.manifest_path);
      const name = `${crate.name} ${crate.version}`;
      const library: Library = { name, licence: crate.license ?? "see its text", texts: licenceTexts(folder) };
      if (!library.texts.length) {
        library.texts.push(standardText(library));
        library.note = `Its package has no licence file. By ${crate.authors.join(", ") || `the ${crate.name} authors`}.`;
      }
      if (crate.name === "icondata_lu") library.texts.push(...licenceTexts("node_modules/lucide"));
      return crate.name === "two-face" ? [library, ...syntaxes(folder)] : [library];
    });
}

function standardText({ name, licence }: Library): string {
  if (!licence.includes("AND")) {
    if (/\bMIT\b/.test(licence)) return read("LICENSE-MIT").replace(/^Copyright.*\n\n/m, "");
    if (licence.includes("Apache-2.0")) return read("LICENSE-APACHE");
  }
  throw new Error(`${name} (${licence}) has no licence text`);
}

function npmPackages(): Library[] {
  const locked: Record<string, Locked> = JSON.parse(read("package-lock.json")).packages;
  // A package for one operating system is a build tool's program, which no browser gets.
  return Object.entries(locked)
    .filter(([folder, { dev, os }]) => folder && !dev && !os)
    .map(([folder, { version, license }]) => {
      const name = `${folder.split("node_modules/").pop()} ${version}`;
      const library: Library = { name, licence: license ?? "see its text", texts: licenceTexts(folder) };
      if (library.texts.length) return library;
      const readme = readdirSync(folder).find((file) => /^readme/i.test(file));
      const section = readme && /^(?:#+ licen[cs]e\s|licen[cs]e\s+[-=]{3,}\s)([^]*)/im.exec(read(join(folder, readme)))?.[1];
      if (section) return { ...library, texts: [section] };
      return { ...library, texts: [standardText(library)], note: "Its package has no licence file." };
    });
}

// Texts that differ only in white space count as one.
const distinct = new Map<string, { number: number; text: string }>();
function numberOf(text: string): number {
  const key = text.trim().replace(/\s+/g, " ");
  const entry = distinct.get(key) ?? { number: distinct.size + 1, text: text.replaceAll("\r", "").trimEnd() };
  distinct.set(key, entry);
  return entry.number;
}

function list(libraries: Library[]): string {
  const lines = libraries.map(({ name, licence, texts, note }) =>
    `${name}: ${licence} [${[...new Set(texts.map(numberOf))].join(", ")}] ${note ?? ""}`.trimEnd(),
  );
  return [...new Set(lines)].join("\n");
}

const parts = [
  "Third-party notices for Tandem\n\nThe numbers in brackets refer to the texts below the lists.",
  `==== Rust crates, with their fonts and syntax definitions ====\n\n${list(crates())}`,
  `==== npm packages ====\n\n${list(npmPackages())}`,
];
for (const { number, text } of distinct.values()) parts.push(`==== [${number}] ====\n\n${text}`);
console.log(parts.join("\n\n"));
