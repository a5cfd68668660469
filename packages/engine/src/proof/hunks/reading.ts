import { type CheckResult, firstFailureIn, type HunkTrial } from "../../protocol/index.ts";
import type { Check } from "../run.ts";
import { isFailure, nameOf } from "../runners/report.ts";
import type { Results } from "./rig.ts";

export type Reading = Pick<HunkTrial, "outcome" | "message" | "tests" | "output">;

const OUTPUT_CHARACTERS = 1200;

/** Parsers, compilers, linkers and linters, beside what `symptomOf` knows. A runner may indent or mark the line. */
const BUILD_ERROR =
  /^[#E \t]*(SyntaxError|IndentationError|TabError):|^\S+:\d+(:\d+)?: (fatal )?error\b|^error: could not compile|undefined reference to|Transform failed|PARSE_ERROR|: [Ss]yntax error|^✖ \d+ problems? \(/m;
const STATIC_CHECK = /\b(\w*lint|tsc|typecheck|mypy|pyright|ruff|flake8|biome|prettier|clippy|vet|fmt|build)\b/;
const ASSERTION = /AssertionError|\bassertion\b.*\bfailed/i;

export function tellingPart({ output }: CheckResult): string {
  const failure = firstFailureIn(output);
  const error = output.search(BUILD_ERROR);
  // A parser shows the line above its message.
  const start = error >= 0 ? output.lastIndexOf("\n", error - 300) + 1 : failure;
  const part = start < 0 ? output.slice(-OUTPUT_CHARACTERS) : output.slice(start, start + OUTPUT_CHARACTERS);
  return part.toWellFormed();
}

/** Whether a failure with no failing test to its name came before any behaviour was put to the test. */
function isBuildFailure({ result, report, symptom }: Check, control: Check | undefined): boolean {
  if (symptom === "import" || BUILD_ERROR.test(result.output)) return true;
  if (ASSERTION.test(result.output)) return false;
  if (report) return report.tests.some(isFailure);
  return Boolean(control?.report) || STATIC_CHECK.test(result.command);
}

function readCheck(check: Check, control: Check | undefined): Reading {
  const { result, report, symptom } = check;
  const command = `\`${result.command}\``;
  const tests = (report?.tests ?? []).filter(({ status }) => status === "failed").map(nameOf);
  const reading = (outcome: Reading["outcome"], message: string): Reading => ({
    outcome,
    message,
    tests,
    output: tellingPart(result),
  });
  if (tests.length > 0) return reading("defended", testsFail(tests.length));
  if (result.timedOut) {
    return reading(
      "defended",
      `Without this hunk, ${command} does not end within ${Math.round(result.durationMs / 1000)} s.`,
    );
  }
  if (symptom === "coverage") {
    return reading("unnoticed", `No test fails without this hunk. ${command} only misses its coverage threshold.`);
  }
  if (!isBuildFailure(check, control)) return reading("defended", `${command} fails without this hunk.`);
  return reading(
    "breaks_build",
    `Without this hunk the code does not build, load or lint in ${command}. No assertion was seen to fail.`,
  );
}

export function testsFail(count: number): string {
  return `${count === 1 ? "1 test fails" : `${count} tests fail`} without this hunk.`;
}

/** What one run without a hunk says. `control` is a run of the whole change. */
export function readResults({ failedSetup, checks }: Results, control: Results): Reading {
  if (failedSetup) {
    const message = "The setup fails without this hunk, so no test could run.";
    return { outcome: "breaks_build", message, tests: [], output: tellingPart(failedSetup) };
  }
  const failures = checks.flatMap((check, place) =>
    check.result.passed ? [] : readCheck(check, control.checks[place]),
  );
  const first = (outcome: Reading["outcome"]): Reading | undefined => failures.find((read) => read.outcome === outcome);
  return (
    failures.find(({ tests }) => tests.length > 0) ??
    first("breaks_build") ??
    first("defended") ??
    first("unnoticed") ?? { outcome: "unnoticed", message: "No test fails without this hunk.", tests: [], output: "" }
  );
}
