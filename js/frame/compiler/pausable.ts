// Rewrites the functions that can reach a question so that they can pause there. No line moves.
//
// Such a function keeps its name and parameters, and runs its body as a generator. Each call in it
// that may ask goes through the frame, and yields only if a question was really asked. An `async`
// function needs no generator: it awaits instead.
import { HANDLER_SCOPES, RUNTIME, signature } from "../pausing/names";
import { callsIn } from "./survey";
import { bare, declaredBy, isFunction, isMember, namesIn, type Node, walk, type Wrap, wrap } from "./tree";

/** React's own, because a game may well have a `useItem`. */
const HOOK = /^use(State|Reducer|Ref|Memo|Callback|Context|Effect|LayoutEffect|Id|Transition)$/;

export interface Setting {
  source: string;
  /** Where the source starts in the artifact, which makes each function's id its own. */
  offset: number;
  mayAsk(call: Node): boolean;
  isHandler: boolean;
}

/** What a function's body takes from the function, and would lose inside a generator. */
interface Needs {
  this: boolean;
  arguments: boolean;
  super: boolean;
  /** `super()` and `new.target`, which no generator can be given. */
  construction: boolean;
}

function needsOf(body: Node): Needs {
  const needs = { this: false, arguments: false, super: false, construction: false };
  walk(body, (node, parent) => {
    const isProperty = (parent?.property === node || parent?.key === node) && !parent.computed;
    if (node.type === "ThisExpression" || node.type === "Super" || node.name === "eval") needs.this = true;
    if (node.type === "Super") needs[parent?.callee === node ? "construction" : "super"] = true;
    if (node.type === "MetaProperty" && (node.meta as Node).name === "new") needs.construction = true;
    if (node.type === "Identifier" && node.name === "arguments" && !isProperty) needs.arguments = true;
    return node.type === "ArrowFunctionExpression" || !(isFunction(node) || node.type === "ClassBody");
  });
  return needs;
}

/** Parameters that the body declares again with `var`, which in a generator would start out empty. */
function redeclared(fn: Node): string[] {
  const variables = new Set<string>();
  walk(fn.body as Node, (node) => {
    if (node.type === "VariableDeclaration" && node.kind === "var") declaredBy(node).forEach((name) => variables.add(name));
    return !isFunction(node);
  });
  return (fn.params as Node[]).flatMap(namesIn).filter((name) => variables.has(name));
}

/** React needs a component's or a hook's result at once. */
function rendersReact(fn: Node): boolean {
  const isHook = ({ callee }: Node) => {
    const named = ((callee as Node).property ?? callee) as Node;
    return HOOK.test(String(named.name));
  };
  const body = fn.body as Node;
  const results = body.type === "BlockStatement" ? [] : [body];
  walk(body, (node) => {
    if (node.type === "ReturnStatement") results.push(node);
    return !isFunction(node);
  });
  const isJsx = (node: Node | null): boolean => {
    if (!node) return false;
    const { type, argument, consequent, alternate, right } = bare(node);
    return type.startsWith("JSX") || ([argument, consequent, alternate, right] as (Node | null)[]).some(isJsx);
  };
  return callsIn(fn).some(isHook) || results.some(isJsx);
}

/** `null` for a function that cannot become a generator. */
function asGenerator(fn: Node, id: number): Wrap | null {
  const body = fn.body as Node;
  const needs = needsOf(body);
  const passed = redeclared(fn).join();
  const isPlain = !fn.generator && (fn.kind === undefined || fn.kind === "method");
  if (!isPlain || needs.construction || (needs.arguments && passed) || rendersReact(fn)) return null;

  // Only a method may say `super`, so the generator is made one, of an object that looks there.
  const [open, close] = needs.super ? [`{__proto__:new Proxy({},{get:(_,key)=>super[key]}),*body(${passed}){`, "}}.body"] : [`function*(${passed}){`, "}"];
  const before = `;return ${RUNTIME}.run(${id},${open}`;
  const after = `${close},${needs.this ? "this" : "void 0"},${needs.arguments ? "arguments" : `[${passed}]`})${signature(id)}`;
  if (body.type !== "BlockStatement") return wrap(body, `{${before}return `, after);
  const start = (body.directives as Node[]).at(-1)?.end ?? body.start + 1;
  // The signature's brace is the body's own.
  return wrap({ start, end: body.end - 1 }, before, after.slice(0, -1));
}

/** The calls in a function or a program that may ask, and that can be taken apart into `this` and a function. */
export function pausePoints(scope: Node, setting: Setting): Node[] {
  // `a?.b().c` must skip `.c` too when there is no `a`, which it cannot once the call is wrapped.
  const midChain = new Set<unknown>();
  walk(scope, (node) => {
    if (node.type.startsWith("Optional") && !node.optional) midChain.add(node.object ?? node.callee);
    return node === scope || !isFunction(node);
  });
  return callsIn(scope).filter((call) => {
    const callee = call.callee as Node;
    const isSyntax = callee.type === "Super" || callee.type === "Import" || callee.name === "eval";
    const hidesThis = !isMember(callee) && isMember(bare(callee));
    const isSkippable = call.type === "OptionalCallExpression" && midChain.has(call);
    return !isSyntax && !hidesThis && !isSkippable && setting.mayAsk(call);
  });
}

/** `list.add(x)` becomes `take(call(keep(list), kept().add, "list.add")(x) && (yield pause()))`. */
export function pauseAt(call: Node, how: "yield" | "await", { source, isHandler }: Setting): Wrap[] {
  const callee = call.callee as Node;
  const isOptional = call.type === "OptionalCallExpression";
  const waiting = how === "yield" ? `(yield ${RUNTIME}.pause())` : `await ${RUNTIME}.wait()`;
  const whole = wrap(call, ` ${RUNTIME}.take(`, `&&${waiting})`);

  const name = source.slice(Math.max(callee.start, callee.end - 60), callee.end).replace(/[^\w$.#[\]()]/g, "");
  const open = `${RUNTIME}.${isOptional ? "callIfAny" : "call"}(`;
  const close = `,"${name}")${isOptional && !call.optional ? "?." : ""}`;
  if (!isMember(callee)) {
    const isScoped = isHandler && callee.type === "Identifier";
    const self = isScoped ? `${HANDLER_SCOPES}.find((tandemScope)=>tandemScope.${name}===${name})` : "void 0";
    return [whole, wrap(callee, `${open}${self},`, close)];
  }
  const owner = callee.object as Node;
  if (owner.type === "Super") return [whole, wrap(callee, `${open}this,`, close)];
  const kept = callee.type === "OptionalMemberExpression" && !callee.optional ? `(${RUNTIME}.kept()??{})` : `${RUNTIME}.kept()`;
  return [whole, wrap(callee, open, close), wrap(owner, `${RUNTIME}.keep(`, `),${kept}`)];
}

/** Callbacks whose result nobody waits for, although the page's own code is what calls them. */
function callbacksIn(node: Node): Wrap[] {
  if (node.type === "NewExpression" && (node.callee as Node).name === "Promise") {
    return (node.arguments as Node[]).slice(0, 1).map((executor) => wrap(executor, `${RUNTIME}.apart(`, ")"));
  }
  if (node.type !== "JSXOpeningElement" || !/^[a-z]/.test(String((node.name as Node).name)) || (node.name as Node).type !== "JSXIdentifier") return [];
  return (node.attributes as Node[]).flatMap(({ name, value }) => {
    const handler = (value as Node | null | undefined)?.expression as Node | undefined;
    return handler && /^on[A-Z]/.test(String((name as Node).name)) ? [wrap(handler, `${RUNTIME}.reactHandler(`, ")")] : [];
  });
}

/** Everything but the program's own top level. `outer` goes round any call, and so must be applied first. */
export function pausableFunctions(program: Node, setting: Setting): { outer: Wrap[]; calls: Wrap[] } {
  const outer: Wrap[] = [];
  const calls: Wrap[] = [];
  walk(program, (node) => {
    outer.push(...callbacksIn(node));
    const points = isFunction(node) ? pausePoints(node, setting) : [];
    if (!points.length) return;
    if (!node.async) {
      const generator = asGenerator(node, setting.offset + node.start);
      if (!generator) return;
      outer.push(generator);
    }
    calls.push(...points.flatMap((call) => pauseAt(call, node.async ? "await" : "yield", setting)));
  });
  return { outer, calls };
}
