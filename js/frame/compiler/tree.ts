// Babel's syntax tree: how to get one, the little of it that is read here, and how to put text round its nodes.
import { parse, type ParserPlugin } from "@babel/parser";
import { type Edit, insert } from "../source";

/** `jsx` also takes TypeScript and imports. A `component` is JSX that always runs as a module, and one that is `imported` runs when it is required. */
export type Dialect = "classic" | "module" | "jsx" | "component" | "imported";

export interface Node {
  type: string;
  start: number;
  end: number;
  loc: { start: { line: number } };
  [field: string]: unknown;
}

export const hasJsx = (dialect: Dialect): boolean => dialect !== "classic" && dialect !== "module";

export function parseProgram(source: string, dialect: Dialect): Node {
  const plugins: ParserPlugin[] = hasJsx(dialect) ? ["jsx", "typescript"] : [];
  const sourceType = dialect === "classic" ? "script" : "module";
  // With its parentheses, an expression's range is safe to put text round.
  return parse(source, { sourceType, plugins, attachComment: false, createParenthesizedExpressions: true }).program as unknown as Node;
}

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "type" in value;

const childrenOf = (node: Node): Node[] => Object.values(node).flat().filter(isNode);

/** Parents come before their children, which are skipped if `visit` returns false. */
export function walk(node: Node, visit: (node: Node, parent?: Node) => boolean | void, parent?: Node): void {
  if (visit(node, parent) === false) return;
  for (const child of childrenOf(node)) walk(child, visit, node);
}

export const isFunction = ({ type }: Node): boolean => /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/.test(type);
export const isCall = ({ type }: Node): boolean => type === "CallExpression" || type === "OptionalCallExpression";
export const isMember = ({ type }: Node): boolean => type === "MemberExpression" || type === "OptionalMemberExpression";

/** An expression less its parentheses and TypeScript's assertions. */
export function bare(node: Node): Node {
  return /^(Parenthesized|TS(As|NonNull|Satisfies))Expression$/.test(node.type) ? bare(node.expression as Node) : node;
}

/** The variables that a parameter or a declaration binds. */
export function namesIn(pattern: Node | null): string[] {
  if (!pattern) return [];
  if (pattern.type === "Identifier") return [pattern.name as string];
  const parts = pattern.properties ?? pattern.elements ?? [pattern.left ?? pattern.argument ?? pattern.value ?? null];
  return (parts as (Node | null)[]).flatMap(namesIn);
}

export const declaredBy = (declaration: Node): string[] => (declaration.declarations as Node[]).flatMap((part) => namesIn(part.id as Node));

export interface Wrap {
  start: number;
  end: number;
  before: string;
  after: string;
}

export const wrap = ({ start, end }: Pick<Node, "start" | "end">, before: string, after: string): Wrap => ({ start, end, before, after });

/** Edits in an order that nests. Of two wraps with one range, the first is the outer. */
export function nested(wraps: Wrap[]): Edit[] {
  const outerFirst = [...wraps].sort((a, b) => a.start - b.start || b.end - a.end);
  const openings = outerFirst.map(({ start, before }) => insert(start, before));
  const closings = outerFirst.map(({ end, after }) => insert(end, after)).reverse();
  return [...closings, ...openings];
}
