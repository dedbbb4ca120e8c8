// Turns a script into one that runs in the frame. Every line keeps its number.
import { transform, type Transform } from "sucrase";
import { AFTER_EARLIER_MODULES } from "../pausing/names";
import { applyEdits, type Edit, insert, stamp } from "../source";
import { pausableFunctions, pauseAt, pausePoints, type Setting } from "./pausable";
import { askingNames, asksQuestions, mayAsk, type Names } from "./survey";
import { asSteps, type Changes } from "./top-level";
import { bare, type Dialect, hasJsx, nested, type Node, parseProgram, walk, wrap } from "./tree";

export interface Compiled {
  code: string;
  /** Whether the code needs `require` and `exports` in scope. */
  isModule: boolean;
  /** Whether it may stop at a question before its end, so that the rest of the page must wait for it. */
  hasSteps: boolean;
  imports: { specifier: string; line: number }[];
  /** The capitalised top-level names that may be components, in order. */
  components: string[];
}

const LOOPS = new Set(["WhileStatement", "DoWhileStatement", "ForStatement", "ForOfStatement"]);
// Through `globalThis`, because a function's text may be sent to a worker.
const GUARD = "globalThis.tandemFrame?.turn?.();";

/** What a script imports of shadcn/ui. Those hand their attributes on to an element, as a plain tag does. */
function kitNames(program: Node): Set<string> {
  const imports = (program.body as Node[]).filter((node) => node.type === "ImportDeclaration" && /\/ui(\/|$)/.test((node.source as Node).value as string));
  return new Set(imports.flatMap((node) => node.specifiers as Node[]).map(({ local }) => (local as Node).name as string));
}

function editsFor(node: Node, offset: number, ofKit: Set<string>): Edit[] {
  if (node.type === "Import") return [{ start: node.start, end: node.end, text: "tandemFrame.import" }];
  if (node.type !== "JSXElement") return [];
  const tag = (node.openingElement as Node).name as Node;
  const isPlain = typeof tag.name === "string" && (/^[a-z]/.test(tag.name) || ofKit.has(tag.name));
  return isPlain ? [insert(tag.end, stamp(offset + node.start, offset + node.end))] : [];
}

/** What every script gets: guarded loops, stamped elements and the frame's `import()`. */
function usualChanges(program: Node, offset: number): Changes {
  const [changes, ofKit]: [Changes, Set<string>] = [{ wraps: [], edits: [] }, kitNames(program)];
  walk(program, (node) => {
    if (LOOPS.has(node.type)) changes.wraps.push(wrap(node.body as Node, `{${GUARD}`, "}"));
    changes.edits.push(...editsFor(node, offset, ofKit));
  });
  return changes;
}

function pausingChanges(program: Node, setting: Setting, runsAsModule: boolean, isImported = false): Changes & { hasSteps: boolean } {
  const { outer, calls } = pausableFunctions(program, setting);
  // Whoever requires a file needs it at once.
  const points = isImported ? [] : pausePoints(program, setting);
  const topCalls = points.flatMap((call) => pauseAt(call, runsAsModule ? "await" : "yield", setting));
  const steps = points[0] && !runsAsModule ? asSteps(program, points[0], setting.source) : undefined;
  return { wraps: [...(steps?.wraps ?? []), ...outer, ...topCalls, ...calls], edits: steps?.edits ?? [], hasSteps: steps !== undefined };
}

function apply(source: string, ...changes: Changes[]): string {
  return applyEdits(source, [...nested(changes.flatMap(({ wraps }) => wraps)), ...changes.flatMap(({ edits }) => edits)]);
}

function parsedOrNull(source: string, dialect: Dialect): Node | null {
  try {
    return parseProgram(source, dialect);
  } catch {
    return null;
  }
}

function componentsIn(statement: Node): string[] {
  const node = (statement.declaration as Node | null) ?? statement;
  const declared = (node.declarations as Node[] | undefined) ?? [node];
  const isCallable = (part: Node) => /^(Function|Class)Declaration|Function|Call/.test(bare((part.init as Node | null) ?? part).type);
  return declared.filter(isCallable).map((part) => (part.id as { name?: string } | null)?.name ?? "").filter((name) => /^[A-Z]/.test(name));
}

function compileOrThrow(source: string, dialect: Dialect, offset: number, asking: Names | null): Compiled {
  const program = parseProgram(source, dialect);
  const statements = program.body as Node[];
  const isModule = statements.some((node) => /^(Import|Export)/.test(node.type));
  const isImported = dialect === "imported";
  const runsAsModule = !isImported && (isModule || dialect === "module" || dialect === "component");
  const usual = usualChanges(program, offset);
  const pausing = asking && pausingChanges(program, { source, offset, isHandler: false, mayAsk: (call) => mayAsk(call, asking) }, runsAsModule, isImported);

  let code = pausing ? apply(source, usual, pausing) : apply(source, usual);
  // A few things are not allowed in a generator, such as a variable named `yield`. That script runs, but cannot pause.
  if (pausing && !parsedOrNull(code, dialect)) return compileOrThrow(source, dialect, offset, null);
  if (dialect !== "classic") {
    const transforms: Transform[] = hasJsx(dialect) ? ["imports", "jsx", "typescript"] : ["imports"];
    // Sucrase would move the arguments of `a?.()` into an arrow function, where they cannot yield.
    code = transform(code, { transforms, production: true, disableESTransforms: pausing !== null }).code;
  }
  if (pausing && runsAsModule) code = AFTER_EARLIER_MODULES + code;

  const imports = statements
    .filter((node) => node.source)
    .map((node) => ({ specifier: (node.source as Node).value as string, line: node.loc.start.line }))
    // Those that are unused, or only types, have been dropped.
    .filter(({ specifier }) => code.includes(`require('${specifier}')`));
  return { code, isModule, hasSteps: pausing?.hasSteps ?? false, imports, components: statements.flatMap(componentsIn) };
}

/**
 * `offset` is where the script starts in the artifact. Lines count from the script's first.
 * `asking` is what `survey` found, or `null` for a page that is not to pause.
 */
export function compile(source: string, dialect: Dialect, offset: number, asking: Names | null): Compiled | { error: string; line: number } {
  try {
    return compileOrThrow(source, dialect, offset, asking);
  } catch (thrown) {
    const { message, loc } = thrown as Error & { loc?: { line: number } };
    return { error: `SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, "")}`, line: loc?.line ?? 1 };
  }
}

const handlerFunction = (body: string) => `(function(event){${body}\n})`;

/** The names in a page's code that may lead to a question, or `null` if it never asks one. */
export function survey(scripts: { code: string; dialect: Dialect }[], handlers: string[]): Names | null {
  const sources = [...scripts, ...handlers.map((body) => ({ code: handlerFunction(body), dialect: "classic" as const }))];
  const programs = sources.flatMap(({ code, dialect }) => parsedOrNull(code, dialect) ?? []);
  return asksQuestions(programs) ? askingNames(programs) : null;
}

/** A handler attribute as a function expression that can pause at any call, or `null` if it does not compile. */
export function compileHandler(body: string, offset: number): string | null {
  const source = handlerFunction(body);
  const program = parsedOrNull(source, "classic");
  if (!program) return null;
  const code = apply(source, usualChanges(program, offset), pausingChanges(program, { source, offset, isHandler: true, mayAsk: () => true }, false));
  return parsedOrNull(code, "classic") ? code : source;
}
