import type { CheckResult, ProofRun } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { count, formatDuration } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Output } from "../../ui/output.tsx";
import { RUN_NAMES } from "../run-names.ts";
import { Tick } from "./card.tsx";

/** Counts single tests where every check reports them and they explain the result, and else whole checks. */
export function tally(checks: CheckResult[]): string {
  const sum = (field: "passed" | "failed" | "skipped"): number =>
    checks.reduce((total, { tests }) => total + (tests?.[field] ?? 0), 0);
  const failing = checks.filter(({ passed }) => !passed);
  const isCounted = checks.some(({ tests }) => tests) && failing.every(({ tests }) => tests?.failed);
  if (!isCounted) {
    const [amount, verb] = failing.length > 0 ? [failing.length, "failed"] : [checks.length, "passed"];
    return `${count(amount, "check")} ${verb}`;
  }
  return (["failed", "passed", "skipped"] as const)
    .filter((field) => field === "passed" || sum(field) > 0)
    .map((field) => `${sum(field).toLocaleString("en")} ${field}`)
    .join(", ");
}

function ending({ timedOut, exitCode, flaky }: CheckResult): string {
  if (timedOut) return "timed out";
  if (flaky) return "flaky";
  return exitCode === null ? "stopped" : `exit ${exitCode}`;
}

export function CheckView({ check }: { check: CheckResult }): ReactNode {
  return (
    <div className="space-y-1">
      <div className="flex gap-2 text-xs/5">
        <Tick holds={check.passed} label={check.passed ? "Passed" : "Failed"} />
        <code className="min-w-0 flex-1 wrap-anywhere">{check.command}</code>
        <span className="whitespace-nowrap text-faint">
          {ending(check)} · {formatDuration(check.durationMs)}
        </span>
      </div>
      <Output label={`Output of ${check.command}`}>{check.output}</Output>
    </div>
  );
}

function RunRow({ run: { name, failedSetup, checks } }: { run: ProofRun }): ReactNode {
  const results = failedSetup ? [failedSetup] : checks;
  const passed = results.every((check) => check.passed);
  // A failure on the old code is what a proof hopes for, so it is no alarm.
  const isOnNewCode = name === "B" || name === "C";
  return (
    <li>
      <Disclosure
        className="h-7 px-2 text-xs"
        summary={
          <>
            <span className="w-3 font-mono font-semibold text-faint">{name}</span>
            <span className="flex-1 whitespace-nowrap">{RUN_NAMES[name]}</span>
            <span className={`truncate ${isOnNewCode ? (passed ? "text-good" : "text-bad") : "text-muted"}`}>
              {failedSetup ? "setup failed" : tally(checks)}
            </span>
          </>
        }
      >
        <div className="space-y-2 p-2 pt-1">
          {[...results.entries()].map(([place, check]) => (
            <CheckView key={place} check={check} />
          ))}
        </div>
      </Disclosure>
    </li>
  );
}

export function ProofRuns({ runs }: { runs: ProofRun[] }): ReactNode {
  return (
    <ul aria-label="Runs" className="divide-y overflow-hidden rounded-md border empty:hidden">
      {runs.map((run) => (run.failedSetup || run.checks.length > 0) && <RunRow key={run.name} run={run} />)}
    </ul>
  );
}
