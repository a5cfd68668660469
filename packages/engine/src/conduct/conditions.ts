import { type ASTNode, Environment } from "@marcbachmann/cel-js";
import { FACT_NAMES, type FactName } from "../protocol/index.ts";

/** A fact that could not be measured is absent. */
export type Facts = Partial<Record<FactName, number>>;

const LIMITS = { maxAstNodes: 200, maxDepth: 20 };

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
};

/** CEL keeps whole numbers and fractions apart, and people don't. So every fact is a double that mixes with an int. */
function createEnvironment(): Environment {
  const created = new Environment({ limits: LIMITS });
  for (const name of FACT_NAMES) created.registerVariable(name, "double");
  for (const [sign, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (left: number | bigint, right: number | bigint): number => apply(Number(left), Number(right));
    created.registerOperator(`double ${sign} int: double`, mixed).registerOperator(`int ${sign} double: double`, mixed);
  }
  return created
    .registerOperator("double == int", (left: number, right: bigint) => left === Number(right))
    .registerOperator("double in list<int>", (left: number, list: bigint[]) => list.map(Number).includes(left));
}

let created: Environment | undefined;

function environment(): Environment {
  created ??= createEnvironment();
  return created;
}

function isNode(value: unknown): value is ASTNode {
  return typeof value === "object" && value !== null && "op" in value;
}

function nodesIn(value: unknown): ASTNode[] {
  if (Array.isArray(value)) return value.flatMap(nodesIn);
  return isNode(value) ? [value, ...nodesIn(value.args)] : [];
}

function nodesOf(condition: string): ASTNode[] {
  return nodesIn(environment().parse(condition).ast);
}

function isFact({ op, args }: ASTNode, name: FactName): boolean {
  return op === "id" && args === name;
}

/** The facts that a valid condition uses. */
export function factsIn(condition: string): FactName[] {
  const nodes = nodesOf(condition);
  return FACT_NAMES.filter((name) => nodes.some((node) => isFact(node, name)));
}

function takesCoverageForPercent({ op, args }: ASTNode): boolean {
  if (!/^([<>]=?|[=!]=)$/.test(op) || !Array.isArray(args)) return false;
  const sides = [...args].filter(isNode);
  return (
    sides.some((side) => isFact(side, "coverage")) && sides.some((side) => side.op === "value" && Number(side.args) > 1)
  );
}

const EXAMPLE = "Write it like files_modified <= 5 && coverage >= 0.5, with ==, !=, && and ||";

/** Why a condition can't be used, if it can't. */
export function conditionFault(condition: string): string | null {
  const { type, error } = environment().check(condition);
  if (error?.code === "unknown_variable") return `${error.summary}. The facts are ${FACT_NAMES.join(", ")}`;
  if (error) return `is not a CEL condition (${error.summary}). ${EXAMPLE}`;
  if (type !== "bool") return `must be true or false. ${EXAMPLE}`;
  const nodes = nodesOf(condition);
  // Nested loops over lists, or a regular expression, could keep the server busy for as long as they like.
  if (nodes.some(({ op }) => op === "rcall")) return `may call no method. ${EXAMPLE}`;
  if (nodes.some(takesCoverageForPercent)) return "coverage runs from 0 to 1. Write 80% as 0.8";
  return factsIn(condition).length > 0 ? null : `uses no fact. The facts are ${FACT_NAMES.join(", ")}`;
}

/** Null where the facts that are known don't settle it. `a || b` needs no `b` while `a` holds. */
export function judgeCondition(condition: string, facts: Facts): boolean | null {
  try {
    return environment().evaluate(condition, facts) === true;
  } catch {
    return null;
  }
}
