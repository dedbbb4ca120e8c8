// Lets a classic script pause outside its functions, while what it declares stays global.
//
// From the first statement that may ask, each becomes a step that the frame runs in its turn. Functions
// stay where they are. A variable is declared outside its step, and only assigned inside it.
import { RUNTIME } from "../pausing/names";
import type { Edit } from "../source";
import { declaredBy, isFunction, type Node, walk, type Wrap, wrap } from "./tree";

export interface Changes {
  wraps: Wrap[];
  edits: Edit[];
}

const STAYS = /^(FunctionDeclaration|EmptyStatement|TS)/;

/** `let a = 1, b` becomes `0, a = 1, b`. */
function asAssignments(declaration: Node, parent: Node | undefined, source: string): Changes {
  const isLoopVariable = parent?.left === declaration;
  const keyword = { start: declaration.start, end: declaration.start + (declaration.kind as string).length, text: isLoopVariable ? "" : "0," };
  const types = (declaration.declarations as Node[]).flatMap(({ id }) => ((id as Node).typeAnnotation as Node | undefined) ?? []);
  const withoutTypes = types.map(({ start, end }) => ({ start, end, text: source.slice(start, end).replace(/[^\n]/g, "") }));
  // A bare name would otherwise run on into a next line that starts with a bracket.
  const lacksSemicolon = !isLoopVariable && parent?.init !== declaration && source[declaration.end - 1] !== ";";
  return { wraps: lacksSemicolon ? [wrap(declaration, "", ";")] : [], edits: [keyword, ...withoutTypes] };
}

function asStep(statement: Node, source: string, isStrict: boolean): Changes {
  const declared: string[] = [];
  const parts: Changes[] = [];
  walk(statement, (node, parent) => {
    const name = (node.id as Node | null | undefined)?.name as string;
    if (node.type === "VariableDeclaration" && (node.kind === "var" || node === statement)) {
      declared.push(`${node.kind === "var" ? "var" : "let"} ${declaredBy(node).join()};`);
      parts.push(asAssignments(node, parent, source));
    } else if (node.type === "ClassDeclaration" && node === statement) {
      declared.push(`let ${name};`);
      parts.push({ wraps: [wrap(node, `${name}=`, ";")], edits: [] });
    } else if (node.type === "FunctionDeclaration" && !isStrict) {
      // In sloppy code, a function that is declared in a block is a global too.
      parts.push({ wraps: [wrap(node, "", `globalThis.${name}=${name};`)], edits: [] });
    }
    return !isFunction(node) && node.type !== "ClassBody";
  });
  const step = wrap(statement, `;${declared.join("")}${RUNTIME}.step(function*(){`, "});");
  return { wraps: [step, ...parts.flatMap(({ wraps }) => wraps)], edits: parts.flatMap(({ edits }) => edits) };
}

export function asSteps(program: Node, firstCall: Node, source: string): Changes {
  const isStrict = program.sourceType === "module" || (program.directives as Node[]).some(({ value }) => (value as Node).value === "use strict");
  const statements = (program.body as Node[]).filter(({ type, end, declare }) => end > firstCall.start && !STAYS.test(type) && !declare);
  const steps = statements.map((statement) => asStep(statement, source, isStrict));
  return { wraps: steps.flatMap(({ wraps }) => wraps), edits: steps.flatMap(({ edits }) => edits) };
}
