// Compiled scripts are run against the frame's own runtime, and compared with what their source does.
import vm from "node:vm";
import { expect, test } from "@playwright/test";
import { compile, compileHandler, survey } from "../frame/compiler/compile";
import { bundled } from "./load";

const RUNTIME = new vm.Script(bundled("frame/loops", "frame/pausing/calls", "frame/pausing/pause", "frame/pausing/steps"));

function compiled(code: string, dialect = "classic", offset = 0) {
  const result = compile(code, dialect, offset, survey([{ code, dialect }], []));
  expect(result.error).toBeUndefined();
  return result;
}

/** A page's globals. Its `prompt` pauses, its clock gains 100 ms at each reading, and `letGo` ends a task. */
function frame() {
  const said = [];
  const ports = [];
  let time = 0;
  const page = vm.createContext({
    say: (value) => void said.push(value),
    reportError: (error) => said.push(`uncaught ${error.message}`),
    document: { currentScript: { src: "/frame/runtime.js" } },
    performance: { now: () => (time += 100) },
    console,
    addEventListener() {},
    MessageChannel: class {
      port1 = {};
      port2 = { postMessage: () => ports.push(this.port1) };
    },
  });
  const run = (code: string) => vm.runInContext(code, page, { timeout: 3000 });
  run("var window = globalThis, parent = {}");
  RUNTIME.runInContext(page);
  const { callParts, run: runBody, step, loopGuard, Pause, waitingScript } = page.exported;
  page.tandemPausing = { ...callParts, run: runBody, step };
  page.tandemFrame = { turn: loopGuard() };
  page.prompt = (text) => new Pause({ ask: async () => `${text}!`, refuse: () => null });
  return { run, said, ended: waitingScript, letGo: () => ports.splice(0).forEach((port) => port.onmessage()) };
}

const ASKING = {
  "nested calls": `function ask(q) { return prompt(q) }\nconst twice = (q) => ask(q) + ask("b");\nsay(twice("a"))`,
  "the order of arguments": `const note = (x) => (say(x), x);\nsay([note(1), prompt("a"), note(2)].join())`,
  "this and arguments": `const o = { n: 1, f() { return prompt("a") + this.n + arguments[1] } };\nsay(o.f(2, 3))`,
  "super": `class A { f() { return prompt("a") } }\nclass B extends A { f() { return super.f() + "b" } }\nsay(new B().f())`,
  "a parameter declared again": `function f(a) { var a; return prompt("q") + a }\nsay(f(1))`,
  "strict mode": `function f() { "use strict"; prompt("a"); return this }\nsay(f())`,
  "catch and finally": `function f() { throw new Error(prompt("a")) }\ntry { f() } catch (e) { say(e.message) } finally { say("end") }`,
  "optional calls": `const none = null, o = { f: () => prompt("a") };\nsay(none?.f(say("skipped")));\nsay(o.f?.())`,
  "array callbacks": `say(["a", "b"].map((x) => prompt(x)).join());\nsay(["a", "b", "c"].find((x) => prompt(x) === "b!"))`,
  "labelled loops": `outer: for (const a of "ab") for (var i = 0; i < 3; i++) { if (i) continue outer; say(prompt(a)) }\nsay(i)`,
  "no semicolons": `let a = prompt("a")\nlet b\n[b] = [a]\nconst { length } = b\nsay(length)`,
  "hoisting": `say(later());\nfunction later() { return prompt("a") }`,
};

for (const [name, source] of Object.entries(ASKING)) {
  test(`pausing keeps the meaning of ${name}`, async () => {
    const expected = [];
    vm.runInNewContext(source, { say: (value) => void expected.push(value), prompt: (text) => `${text}!` });
    const { run, said, ended } = frame();
    run(compiled(source).code);
    expect(said.length, "it waits for the answer").toBeLessThan(expected.length);
    await ended();
    expect(said).toEqual(expected);
  });
}

test("what a paused script declares is there for the next one", async () => {
  const { run, ended } = frame();
  run(compiled(`const a = prompt("a"); var b = 2; class C {}`).code);
  await ended();
  expect(run("[a, window.b, C.name, 'a' in window].join()")).toBe("a!,2,C,false");
});

test("an exception after an answer ends the script", async () => {
  const { run, said, ended } = frame();
  run(compiled(`throw new Error(prompt("a")); say("never")`).code);
  await ended();
  expect(said).toEqual(["uncaught a!"]);
});

test("a script that never asks, or cannot be a generator, is left alone", () => {
  for (const source of [`function f() { return g(1) }\nf()`, `function f() { var yield = prompt("a"); return yield }\nf()`]) {
    expect(compiled(source)).toMatchObject({ code: source, hasSteps: false });
  }
});

const SCRIPT = `function ask(
  first = "@2",
) {
  for (const each of ["@4"])
    while (prompt("@5")) say("@6");
  return list
    .add("@8", prompt(
      "@9"));
}
const answer = ask("@11"),
  other = "@12";`;

const TYPED = `${SCRIPT}
interface Props {
  name: string;
}
let typed: {
  name: string;
} = { name: "@18" };
const App = (props: Props) => (
  <p onClick={() => confirm("@20")}>
    {"@21"}
  </p>
);
say("@24");`;

for (const [dialect, source] of Object.entries({ classic: SCRIPT, module: `${SCRIPT}\nexport default "@13"`, jsx: TYPED, component: TYPED })) {
  test(`every line of a ${dialect} script keeps its number`, () => {
    const places = (text: string) => text.split("\n").map((line) => line.match(/"@\d+"/g));
    const { code } = compiled(source, dialect);
    expect(code).toContain("tandemPausing.call");
    expect(places(code)).toEqual(places(source));
  });
}

test("a syntax error has its line", () => {
  expect(compile("let a;\n\nlet b = ;", "classic", 0, null)).toEqual({ error: "SyntaxError: Unexpected token", line: 3 });
  expect(compileHandler("if (", 0)).toBeNull();
});

test("a component's imports, names and elements lead back to its source", () => {
  const source = `import Unused from "unused";\nimport { Bar } from "recharts";\nconst LIMIT = 3;\nexport const App = () => <p><Bar /></p>;`;
  const { code, imports, components } = compiled(source, "component", 100);
  expect(imports).toEqual([{ specifier: "recharts", line: 2 }]);
  expect(components).toEqual(["App"]);
  const stamped = [...code.matchAll(/data-tandem-at\W+(\d+)-(\d+)/g)].map(([, start, end]) => source.slice(start - 100, end - 100));
  expect(stamped).toEqual(["<p><Bar /></p>"]);
});

for (const loop of [
  "while (true);",
  "do {} while (true)",
  "for (;;) continue",
  "for (const each of { [Symbol.iterator]: () => ({ next: () => ({}) }) }) {}",
  "for (;;) try { for (;;); } catch {}",
]) {
  test(`the guard ends ${loop}`, () => {
    expect(() => frame().run(compiled(loop).code)).toThrow("This loop ran for over 4 seconds");
  });
}

test("the guard's time starts again when the page lets go", () => {
  const { run, letGo } = frame();
  const threeSeconds = compiled("for (let turn = 0; turn < 30 * 64; turn++);").code;
  run(threeSeconds);
  letGo();
  run(threeSeconds);
  expect(() => run(threeSeconds)).toThrow("was stopped");
});

test("a guarded loop also runs where there is no frame, as in a worker", () => {
  expect(vm.runInNewContext(compiled("let n = 0; while (n < 3) n++; n").code)).toBe(3);
});
