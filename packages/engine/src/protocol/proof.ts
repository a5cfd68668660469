import { z } from "zod";
import { HunkReport } from "./hunks.ts";
import { VisualEvidence } from "./preview.ts";
import { Violation } from "./protocols.ts";

export const Verdict = z.enum(["unchecked", "failed", "disputed", "proven", "passing"]);
export type Verdict = z.infer<typeof Verdict>;

export const CheckResult = z.object({
  command: z.string(),
  passed: z.boolean(),
  /** Null when the command was ended before it could exit. */
  exitCode: z.number().nullable(),
  /** The start and the end of the output, without colour codes. */
  output: z.string(),
  timedOut: z.boolean(),
  /** It failed, then passed on the same code. */
  flaky: z.boolean(),
  durationMs: z.number(),
  /** Null when the runner reports no single tests. */
  tests: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).nullable(),
  /** The names of the first failing tests. */
  failing: z.array(z.string()),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** A: base code, base tests. B: new, new. C: new code, base tests. D: base code, new tests. */
export const ProofRunName = z.enum(["A", "B", "C", "D"]);
export type ProofRunName = z.infer<typeof ProofRunName>;

export const ProofRun = z.object({
  name: ProofRunName,
  /** Set when the setup command failed, in which case no check ran. */
  failedSetup: CheckResult.nullable(),
  checks: z.array(CheckResult),
});
export type ProofRun = z.infer<typeof ProofRun>;

/** One reason for the verdict, or one limit of it. */
export const Finding = z.object({
  kind: z.enum([
    "no_checks",
    "setup_fails",
    "check_fails",
    "still_failing",
    "base_tests_fail",
    "failures_ignored",
    "tests_removed",
    "tests_skipped",
    "fixes_failure",
    "new_tests_notice",
    "import_failure_only",
    "nothing_notices",
    "not_separable",
    "checks_changed",
    "coverage_only",
    "not_counted",
    "flaky",
    "protocol_blocks",
    "protocol_warns",
  ]),
  /** A plain sentence for a person. */
  message: z.string(),
  tests: z.array(z.string()),
});
export type Finding = z.infer<typeof Finding>;

export const CheckedClaim = z.object({ claim: z.string(), verified: z.boolean(), evidence: z.string() });
export type CheckedClaim = z.infer<typeof CheckedClaim>;

/** The data of the public `verification` event. */
export const Proof = z.object({
  verdict: Verdict,
  allPassed: z.boolean(),
  /** The checks on the change, which is run B. */
  checks: z.array(CheckResult),
  /** Empty until a verifier has checked the executor's claims. */
  claims: z.array(CheckedClaim),
  /** The hash of the one change that this proof covers. */
  checkpoint: z.string(),
  /** The most important first. */
  findings: z.array(Finding),
  runs: z.array(ProofRun),
  /** Changed paths that hold tests or decide what the checks run. */
  changedTests: z.array(z.string()),
  /** Which hunks a test defends. Absent until they have been tried. */
  hunks: HunkReport.optional(),
  /** The constraints of the task's protocols that do not hold. Each is a finding too. */
  violations: z.array(Violation).optional(),
  /** The pages that the settings or the plan name, on the base and on the change. */
  visual: VisualEvidence.optional(),
});
export type Proof = z.infer<typeof Proof>;

/** Where each runner starts to explain a failure: TAP, Jest, Vitest, Mocha, node:test, pytest, unittest, cargo. */
const EXPLANATION =
  /^ *not ok \d(?!.* # TODO)|^ {2}● (?!Console$)|^⎯+ Failed (Tests|Suites) \d|^ {2}\d+ failing$|^✖ failing tests:|^=+ (FAILURES|ERRORS) =|^(FAIL|ERROR): [\w.]+ \(|^---- .+ stdout ----$/m;

/** The offset in a check's output from which a person should read, or -1. */
export function firstFailureIn(output: string): number {
  // Go prints what a test has to say before the word that it failed.
  const inGo = /^ *--- FAIL: (\S+)/m.exec(output);
  if (!inGo) return output.search(EXPLANATION);
  const start = output.lastIndexOf(`=== RUN   ${inGo[1]}\n`, inGo.index);
  return start < 0 ? inGo.index : start;
}
