import type { Constraint, FactName, Protocol, Violation } from "../protocol/index.ts";
import { type Facts, factsIn, judgeCondition } from "./conditions.ts";
import { type Change, measure } from "./facts.ts";

const COUNT_TESTS = "No check reported its tests. Give the task a check that runs them and prints their totals.";

const HOW_TO_MEASURE: Partial<Record<FactName, string>> = {
  tests_passed: COUNT_TESTS,
  tests_failed: COUNT_TESTS,
  coverage:
    "No check printed a total near the end of its output. Give the task a check that does, such as " +
    "`node --test --experimental-test-coverage`, `c8 --reporter=text-summary npm test`, `pytest --cov` or " +
    "`go test -coverprofile=c.out ./... && go tool cover -func=c.out`.",
};

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

function describe(protocol: string, { condition, severity, message }: Constraint, facts: Facts): string {
  const used = factsIn(condition);
  const values = used.map(
    (name) => `${name} ${facts[name] === undefined ? "could not be measured" : `is ${facts[name]}`}`,
  );
  const fixes = new Set(used.flatMap((name) => (facts[name] === undefined ? (HOW_TO_MEASURE[name] ?? []) : [])));
  const verb = severity === "hard" ? "requires" : "asks for";
  return [
    `The protocol ${protocol} ${verb} \`${condition}\`, but ${values.join(" and ")}.`,
    ...fixes,
    ...(message ? [sentence(message)] : []),
  ].join(" ");
}

/** The constraints that a change does not meet. One that can't be judged counts as not met. */
export async function violationsOf(protocols: Protocol[], change: Change): Promise<Violation[]> {
  const wanted = protocols.flatMap(({ constraints }) => constraints.flatMap(({ condition }) => factsIn(condition)));
  const facts = await measure(change, wanted);
  return protocols.flatMap(({ name: protocol, constraints }) =>
    constraints
      .filter(({ condition }) => judgeCondition(condition, facts) !== true)
      .map((constraint) => ({
        protocol,
        constraint: constraint.name,
        severity: constraint.severity,
        message: describe(protocol, constraint, facts),
      })),
  );
}

const SIZE_FACTS: FactName[] = ["files_modified", "lines_added", "lines_removed", "tokens_used"];

/** For a swarm's whole change. A limit on size is one agent's, and each unit has been held to it. */
export function withoutSizeLimits(protocols: Protocol[]): Protocol[] {
  const limitsSize = ({ condition }: Constraint): boolean =>
    factsIn(condition).some((name) => SIZE_FACTS.includes(name));
  return protocols.map((protocol) => ({
    ...protocol,
    constraints: protocol.constraints.filter((constraint) => !limitsSize(constraint)),
  }));
}
