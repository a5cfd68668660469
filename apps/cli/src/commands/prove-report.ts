import { styleText } from "node:util";
import type { ProofContext } from "@proofloop/engine";
import {
  type CheckResult,
  counted,
  type Finding,
  firstFailureIn,
  type ProjectSettings,
  type Proof,
  type ProofRun,
  type ProofRunName,
  type Verdict,
} from "@proofloop/engine/protocol";
import { printable } from "../terminal.ts";
import { describeHunks } from "./prove-hunks.ts";

const SHOWN_TESTS = 10;
const SHOWN_LINES = 40;

const RUNS: Record<ProofRunName, string> = {
  A: "base code, base tests",
  B: "new code, new tests",
  C: "new code, base tests",
  D: "base code, new tests",
};

const VERDICTS: Record<Verdict, [colour: "green" | "red" | "yellow", meaning: string]> = {
  proven: ["green", "A check fails without this change and passes with it."],
  passing: ["green", "All checks pass, but none needs this change."],
  failed: ["red", "A check does not pass with this change."],
  disputed: ["yellow", "A person has to judge this change."],
  unchecked: ["yellow", "There is nothing to run."],
};

const SOURCES: Record<ProjectSettings["source"], string> = {
  task: "given",
  config: "from .proofloop/config.yaml",
  detected: "detected",
  none: "none",
};

export function describeSettings({ setup, checks, source }: ProjectSettings, changedFiles: number): string[] {
  return [
    counted(changedFiles, "changed file"),
    ...(setup && checks.length > 0 ? [`Setup: ${setup}`] : []),
    ...checks.map((check) => `Check (${SOURCES[source]}): ${check}`),
  ].map(printable);
}

export const watchOnStderr: ProofContext["watch"] = (run) => async (line) => {
  const started = performance.now();
  process.stderr.write(`${run}  $ ${printable(line)} ... `);
  return {
    output() {},
    async end(exitCode) {
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      process.stderr.write(`${exitCode === null ? "ended" : `exit ${exitCode}`} after ${seconds} s\n`);
    },
  };
};

function describeCheck({ command, passed, timedOut, flaky, tests }: CheckResult): string {
  const outcome = timedOut ? "timeout" : flaky ? "flaky" : passed ? "pass" : "fail";
  const counts = Object.entries(tests ?? {}).flatMap(([status, count]) => (count > 0 ? `${count} ${status}` : []));
  return `${outcome.padEnd(8)}${command}${counts.length > 0 ? `  (${counts.join(", ")})` : ""}`;
}

function resultsOf({ failedSetup, checks }: ProofRun): CheckResult[] {
  return failedSetup ? [failedSetup] : checks;
}

function describeRun(run: ProofRun): string[] {
  const label = `${run.name}  ${RUNS[run.name]}`;
  return resultsOf(run).map((result, index) => `${(index === 0 ? label : "").padEnd(27)}${describeCheck(result)}`);
}

function describeFinding({ message, tests }: Finding): string[] {
  const more = tests.length > SHOWN_TESTS ? ["and more, listed by --json"] : [];
  return [`- ${message}`, ...[...tests.slice(0, SHOWN_TESTS), ...more].map((test) => `    ${test}`)];
}

function describeOutput(run: ProofRunName, { command, output }: CheckResult): string {
  const failure = firstFailureIn(output);
  const lines = output.slice(Math.max(failure, 0)).trimEnd().split("\n");
  const shown = failure < 0 ? lines.slice(-SHOWN_LINES) : lines.slice(0, SHOWN_LINES);
  return [`From the output of \`${command}\` in run ${run}:`, ...shown.map((line) => `  | ${line}`)].join("\n");
}

/** The output of the failures that stand against the change. A and D are meant to fail. */
function describeFailures({ runs }: Proof): string[] {
  return runs
    .filter(({ name }) => name === "B" || name === "C")
    .flatMap((run) => resultsOf(run).flatMap((result) => (result.passed ? [] : describeOutput(run.name, result))));
}

/** The verdict comes last, where it stays in view. */
export function describeProof(proof: Proof): string {
  const [colour, meaning] = VERDICTS[proof.verdict];
  const word = proof.verdict.toUpperCase();
  const verdict = process.stdout.isTTY && process.stdout.hasColors() ? styleText([colour, "bold"], word) : word;
  const hunks = proof.hunks ? describeHunks(proof.hunks) : "";
  const details = [...describeFailures(proof), proof.runs.flatMap(describeRun).join("\n"), hunks].filter(Boolean);
  const findings = proof.findings.flatMap(describeFinding).join("\n");
  return `\n${[...details.map(printable), `${verdict}  ${meaning}\n${printable(findings)}`].join("\n\n")}`;
}
