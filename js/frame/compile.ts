// Turns a script into one that runs in the frame. Every line keeps its number.
import { parse, type ParserPlugin } from "@babel/parser";
import { transform } from "sucrase";
import { applyEdits, type Edit, insert, stamp } from "./source";

/** `jsx` also takes TypeScript and imports. */
export type Dialect = "classic" | "module" | "jsx";

export interface Compiled {
  code: string;
  /** Whether the code needs `require` and `exports` in scope. */
  isModule: boolean;
  imports: { specifier: string; line: number }[];
  /** The capitalised top-level names that may be components, in order. */
  components: string[];
}

/** `offset` is where the script starts in the artifact. Lines count from the script's first. */
export type Compile = (code: string, dialect: Dialect, offset: number) => Compiled | { error: string; line: number };

/** The little of Babel's tree that is read here. */
interface Node {
  type: string;
  start: number;
  end: number;
  loc: { start: { line: number } };
  [field: string]: unknown;
}

const LOOPS = new Set(["WhileStatement", "DoWhileStatement", "ForStatement", "ForOfStatement"]);
// Through `globalThis`, because a function's text may be sent to a worker.
const GUARD = "globalThis.tandemFrame?.turn?.();";

function walk(value: unknown, visit: (node: Node) => void): void {
  if (typeof value !== "object" || value === null) return;
  if ("type" in value) visit(value as Node);
  else if (!Array.isArray(value)) return;
  for (const child of Object.values(value)) walk(child, visit);
}

function editsFor(node: Node, offset: number): Edit[] {
  if (LOOPS.has(node.type)) {
    const body = node.body as Node;
    return [insert(body.start, `{${GUARD}`), insert(body.end, "}")];
  }
  if (node.type === "Import") return [{ start: node.start, end: node.end, text: "tandemFrame.import" }];
  if (node.type !== "JSXElement") return [];
  const tag = (node.openingElement as Node).name as Node;
  const isPlain = typeof tag.name === "string" && /^[a-z]/.test(tag.name);
  return isPlain ? [insert(tag.end, stamp(offset + node.start, offset + node.end))] : [];
}

function componentsIn(statement: Node): string[] {
  const node = (statement.declaration as Node | null) ?? statement;
  const declared = (node.declarations as Node[] | undefined) ?? [node];
  const isCallable = (part: Node) => /^(Function|Class)Declaration|Function|Call/.test(((part.init as Node | null) ?? part).type);
  return declared.filter(isCallable).map((part) => (part.id as { name?: string } | null)?.name ?? "").filter((name) => /^[A-Z]/.test(name));
}

function compileOrThrow(source: string, dialect: Dialect, offset: number): Compiled {
  const plugins: ParserPlugin[] = dialect === "jsx" ? ["jsx", "typescript"] : [];
  const { program } = parse(source, { sourceType: dialect === "classic" ? "script" : "module", plugins, attachComment: false });
  const statements = program.body as unknown as Node[];
  const edits: Edit[] = [];
  walk(statements, (node) => edits.push(...editsFor(node, offset)));

  let code = applyEdits(source, edits);
  if (dialect !== "classic") code = transform(code, { transforms: ["imports", ...(plugins as ("jsx" | "typescript")[])], production: true }).code;
  const imports = statements
    .filter((node) => node.source)
    .map((node) => ({ specifier: (node.source as Node).value as string, line: node.loc.start.line }))
    // Those that are unused, or only types, have been dropped.
    .filter(({ specifier }) => code.includes(`require('${specifier}')`));
  const isModule = statements.some((node) => /^(Import|Export)/.test(node.type));
  return { code, isModule, imports, components: statements.flatMap(componentsIn) };
}

export const compile: Compile = (source, dialect, offset) => {
  try {
    return compileOrThrow(source, dialect, offset);
  } catch (thrown) {
    const { message, loc } = thrown as Error & { loc?: { line: number } };
    return { error: `SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, "")}`, line: loc?.line ?? 1 };
  }
};
