// Runs a library's own CommonJS build against the frame's one React. Bundling it would add a second.

const GLOBALS: Record<string, string> = { react: "React", "react-dom": "ReactDOM", "react-is": "ReactIs" };

export function withSharedReact(code: string): unknown {
  const module = { exports: {} };
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the text is the library's, fixed at build time
  const run = new Function("module", "exports", "require", code) as (...scope: unknown[]) => void;
  run(module, module.exports, (name: string) => Reflect.get(window, GLOBALS[name] ?? name) as unknown);
  return module.exports;
}
