// For modules that Node cannot import as they are: those that read package.json, or the browser's globals.
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** One script, which leaves the exports of these modules of `js/` in the variable `exported`. */
export function bundled(...modules: string[]): string {
  const contents = modules.map((name) => `export * from "./${name}";`).join("");
  const stdin = { contents, resolveDir: fileURLToPath(new URL("..", import.meta.url)) };
  return buildSync({ stdin, bundle: true, write: false, globalName: "exported" }).outputFiles[0].text;
}

/** Each call gives a fresh copy of the module, which sees `globals` in place of the real ones. */
export function loader(module: string) {
  const script = bundled(module);
  return (globals = {}) => new Function(...Object.keys(globals), `${script};return exported`)(...Object.values(globals));
}
