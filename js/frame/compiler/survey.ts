// Finds what in a page can lead to `confirm` or `prompt`. It goes by names, and when in doubt says yes:
// a function that can pause and never does is only slower.
import { ITERATING, QUESTION_CALL } from "../pausing/names";
import { bare, isCall, isFunction, isMember, namesIn, type Node, walk } from "./tree";

/** A variable is `name`, and a property of any object is `.name`. */
export type Names = ReadonlySet<string>;

/** Stands for a value that could be any function, such as a parameter. */
const UNKNOWN = "?";
const QUESTIONS = ["confirm", "prompt", ".confirm", ".prompt"];
/** These run the page's listeners, which may ask. */
const DISPATCHING = [".click", ".requestSubmit", ".dispatchEvent", "dispatchEvent"];
const GLOBAL_OBJECT = /^(window|self|globalThis)$/;
const BUILT_IN_OBJECT = /^(Math|JSON|Object|Number|console)$/;
const NEVER_A_FUNCTION = /Literal$|^(Array|Object|Unary|Binary|Update|New|Class)Expression$|^JSX/;

function propertyName(key: Node, computed: unknown): string {
  if (key.type === "StringLiteral") return `.${key.value as string}`;
  if (key.type === "PrivateName") return propertyName(key.id as Node, false);
  return computed || typeof key.name !== "string" ? UNKNOWN : `.${key.name}`;
}

/** The name that an expression reads or writes. */
function nameOf(expression: Node): string {
  const node = bare(expression);
  if (node.type === "Identifier") return node.name as string;
  if (!isMember(node)) return UNKNOWN;
  const owner = (bare(node.object as Node).name as string | undefined) ?? "";
  const property = propertyName(node.property as Node, node.computed);
  if (BUILT_IN_OBJECT.test(owner)) return owner + property;
  return GLOBAL_OBJECT.test(owner) ? property.replace(/^\./, "") : property;
}

/** The calls that a function or a program makes itself. */
export function callsIn(scope: Node): Node[] {
  const calls: Node[] = [];
  walk(isFunction(scope) ? (scope.body as Node) : scope, (node) => {
    if (isCall(node)) calls.push(node);
    // Nothing can pause in a class's fields, and a call in `with` has a `this` that cannot be told.
    return !isFunction(node) && node.type !== "ClassBody" && node.type !== "WithStatement";
  });
  return calls;
}

/** The names whose functions may run when this value is called. */
function reachedBy(value: Node): string[] {
  const node = bare(value);
  if (isFunction(node)) return callsIn(node).flatMap(calledBy);
  return NEVER_A_FUNCTION.test(node.type) ? [] : [nameOf(node)];
}

function calledBy(call: Node): string[] {
  const callee = bare(call.callee as Node);
  const method = isMember(callee) ? nameOf(callee).slice(1) : "";
  const [callback] = call.arguments as Node[];
  if (method === "call" || method === "apply") return [...reachedBy(callee), ...reachedBy(callee.object as Node)];
  if (callback && ITERATING.some((name) => name === method)) return [...reachedBy(callee), ...reachedBy(callback)];
  return reachedBy(callee);
}

export const mayAsk = (call: Node, asking: Names): boolean => calledBy(call).some((name) => asking.has(name));

/** A name, and the names that calling it may lead to. */
type Binding = [name: string, reaches: string[]];

function bindPattern(pattern: Node, reaches: string[]): Binding[] {
  if (pattern.type === "AssignmentPattern") return bindPattern(pattern.left as Node, [...reaches, ...reachedBy(pattern.right as Node)]);
  if (pattern.type.endsWith("Pattern")) return namesIn(pattern).map((name) => [name, [UNKNOWN]]);
  return [[nameOf(pattern), reaches]];
}

function bindingsOf(node: Node): Binding[] {
  if (isFunction(node)) {
    const parameters = (node.params as Node[]).flatMap(namesIn).map((name): Binding => [name, [UNKNOWN]]);
    const name = node.key ? propertyName(node.key as Node, node.computed) : node.id && nameOf(node.id as Node);
    return typeof name === "string" ? [[name, reachedBy(node)], ...parameters] : parameters;
  }
  switch (node.type) {
    case "VariableDeclarator":
      return bindPattern(node.id as Node, node.init ? reachedBy(node.init as Node) : []);
    case "AssignmentExpression":
      return bindPattern(node.left as Node, reachedBy(node.right as Node));
    case "ForOfStatement": {
      const left = node.left as Node;
      return bindPattern(((left.declarations as Node[] | undefined)?.[0]?.id as Node | undefined) ?? left, [UNKNOWN]);
    }
    case "ObjectProperty":
    case "ClassProperty":
    case "ClassPrivateProperty":
      return node.value ? [[propertyName(node.key as Node, node.computed), reachedBy(node.value as Node)]] : [];
    case "JSXAttribute": {
      const value = (node.value as Node | null)?.expression as Node | undefined;
      return value ? [[propertyName(node.name as Node, false), reachedBy(value)]] : [];
    }
    default:
      return [];
  }
}

/** A variable of the page's own that is named `prompt` is not a question, unless it is called. */
function mentionsQuestion(node: Node, parent: Node | undefined, declared: Names): boolean {
  // Such text may become a handler attribute.
  if (node.type === "StringLiteral") return QUESTION_CALL.test(node.value as string);
  if (node.type === "TemplateElement") return QUESTION_CALL.test((node.value as { raw: string }).raw);
  if (node.type !== "Identifier" && !isMember(node)) return false;
  const name = nameOf(node);
  if (name !== "confirm" && name !== "prompt") return false;
  if (parent?.key === node || parent?.property === node) return false;
  return isMember(node) || parent?.callee === node || !declared.has(name);
}

export function asksQuestions(programs: Node[]): boolean {
  const declared = new Set(programs.flatMap(allBindings).map(([name]) => name));
  let found = false;
  for (const program of programs) walk(program, (node, parent) => void (found ||= mentionsQuestion(node, parent, declared)));
  return found;
}

function allBindings(program: Node): Binding[] {
  const bindings: Binding[] = [];
  walk(program, (node) => void bindings.push(...bindingsOf(node)));
  return bindings;
}

/** The names that may lead to a question when they are called. */
export function askingNames(programs: Node[]): Names {
  const bindings = programs.flatMap(allBindings);
  const asking = new Set([UNKNOWN, ...QUESTIONS, ...DISPATCHING]);
  let known = 0;
  while (asking.size > known) {
    known = asking.size;
    for (const [name, reaches] of bindings) if (reaches.some((reached) => asking.has(reached))) asking.add(name);
  }
  return asking;
}
