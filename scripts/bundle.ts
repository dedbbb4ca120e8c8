// Run by the build, and by a debug binary whose sources have changed: brings a folder of assets up to date with
// `js/`, `style/` and `public/`, compresses each file, and notes a hash of them all.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import { build, type Format, type Plugin } from "esbuild";

const [assets = "", modules = "", profile] = process.argv.slice(2);
const isRelease = profile === "release";
const HASH = path.join(assets, "hash");

/** As the README names them. */
const OLDEST_BROWSERS = ["chrome123", "firefox128", "safari17.5"];

/** A frame has one React, which these bundles find among its globals. */
const SHARED: Record<string, string> = { react: "React", "react-dom": "ReactDOM", "react/jsx-runtime": "ReactJsx", recharts: "Recharts" };
const sharedReact: Plugin = {
  name: "shared React",
  setup(build) {
    build.onResolve({ filter: /^re/ }, ({ path }) => (SHARED[path] ? { path, namespace: "shared" } : undefined));
    build.onLoad({ filter: /./, namespace: "shared" }, ({ path }) => ({ contents: `module.exports = window.${SHARED[path]};` }));
  },
};

/** The old controls of three.js only add themselves to a global, though their package says that nothing in it has effects. */
const oldControls: Plugin = {
  name: "old controls",
  setup(build) {
    build.onResolve({ filter: /^three-r128\/examples\// }, ({ path: file }) => ({ path: path.resolve(modules, file), sideEffects: true }));
  },
};

const BUNDLES: { from: string; entries: string[]; format: Format; into?: string; plugins?: Plugin[] }[] = [
  { from: "style", entries: ["style/app.css"], format: "esm" },
  { from: "js", entries: ["js/boot/boot.ts"], format: "iife" },
  { from: "js", entries: ["js/editor/prose-editor.ts", "js/editor/code-editor.ts", "js/preview/preview.ts", "js/deck/deck.ts"], format: "esm" },
  { from: "js/frame", entries: ["js/frame/entries/*.ts", "js/frame/entries/*.css"], format: "iife", into: "frame", plugins: [oldControls] },
  { from: "js/frame", entries: ["js/frame/entries/on-react/*"], format: "iife", into: "frame", plugins: [sharedReact] },
];

const inside = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => path.join(folder, name)).sort();
const changedAt = (file: string) => (existsSync(file) ? statSync(file).mtimeMs : 0);

/** Another process may be serving the file. */
function put(file: string, bytes: Uint8Array | string): void {
  const unfinished = path.join(assets, `../${process.pid}.part`);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(unfinished, bytes);
  renameSync(unfinished, file);
}

function putIfChanged(file: string, bytes: Uint8Array): void {
  if (!existsSync(file) || !readFileSync(file).equals(bytes)) put(file, bytes);
}

async function bundle({ entries, format, into = "", plugins }: (typeof BUNDLES)[number]): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: entries,
    entryNames: "[name]",
    outdir: path.join(assets, into),
    format,
    plugins,
    jsx: "automatic",
    bundle: true,
    minify: true,
    write: false,
    target: OLDEST_BROWSERS,
    define: { "process.env.NODE_ENV": '"production"' },
    nodePaths: [modules],
    logLevel: "warning",
  });
  for (const file of outputFiles) putIfChanged(file.path, file.contents);
}

async function compress(file: string): Promise<void> {
  const bytes = readFileSync(file);
  const params = { [constants.BROTLI_PARAM_QUALITY]: isRelease ? 11 : 1, [constants.BROTLI_PARAM_LGWIN]: 24 };
  put(`${file}.br`, await promisify(brotliCompress)(bytes, { params }));
  put(`${file}.gz`, await promisify(gzip)(bytes, { level: isRelease ? 9 : 1 }));
}

async function update(): Promise<void> {
  const hasChanged = (folder: string) => inside(folder).some((file) => changedAt(file) >= changedAt(HASH));
  for (const file of inside("public")) putIfChanged(path.join(assets, path.basename(file)), readFileSync(file));
  await Promise.all(BUNDLES.filter(({ from }) => hasChanged(from)).map(bundle));

  const files = inside(assets).filter((file) => file !== HASH && !/\.(br|gz)$/.test(file) && statSync(file).isFile());
  await Promise.all(files.filter((file) => changedAt(file) > changedAt(`${file}.gz`)).map(compress));
  const hash = files.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha1"));
  put(HASH, hash.digest("hex").slice(0, 16));
}

void update();
