import {
  type CheckResult,
  counted,
  type Finding,
  listed,
  type Proof,
  type Verdict,
  type Violation,
} from "../protocol/index.ts";
import { failsMore, type Losses, lossesOf, newFailures } from "./compare.ts";
import { isTestFile } from "./paths.ts";
import { type Check, MAX_NAMES, passes, type Run } from "./run.ts";
import { NESTED } from "./runners/report.ts";
import type { ChangeParts } from "./split.ts";

const NAMED_PATHS = 5;

export interface Evidence {
  a: Run;
  b: Run;
  /** Null when B failed, or when the change touches no test and no check configuration. */
  c: Run | null;
  d: Run | null;
  /** The new code and tests under the base's check configuration, where nothing else can vouch for B's exit code. */
  asConfigured?: Run;
  parts: ChangeParts;
}

/** In order of importance, with the verdict that each one gives. The first with a verdict decides. */
const WEIGHT: Record<Finding["kind"], Verdict | null> = {
  protocol_blocks: "failed",
  no_checks: "unchecked",
  setup_fails: "failed",
  check_fails: "failed",
  base_tests_fail: "disputed",
  failures_ignored: "disputed",
  tests_skipped: "disputed",
  tests_removed: "disputed",
  still_failing: "disputed",
  fixes_failure: "proven",
  new_tests_notice: "proven",
  import_failure_only: "proven",
  nothing_notices: null,
  protocol_warns: null,
  not_separable: null,
  checks_changed: null,
  coverage_only: null,
  not_counted: null,
  flaky: null,
};

function finding(kind: Finding["kind"], message: string, tests: string[] = []): Finding {
  return { kind, message, tests: tests.slice(0, MAX_NAMES) };
}

export function fails({ command, timedOut, exitCode, durationMs }: CheckResult): string {
  if (timedOut) return `\`${command}\` times out after ${Math.round(durationMs / 1000)} s`;
  return exitCode === null ? `\`${command}\` is interrupted` : `\`${command}\` fails with exit code ${exitCode}`;
}

function failedChecks(run: Run | null): [check: Check, index: number][] {
  return (run?.checks ?? []).flatMap((check, index) => (check.result.passed ? [] : [[check, index]]));
}

const CHANGE_SETTINGS = "give other commands with the task or in .proofloop/config.yaml";

function failureOnChange({ result, report }: Check, onBase: Check | undefined): Finding {
  const fresh = newFailures(onBase?.report ?? null, report);
  const failsOnBase = onBase !== undefined && !onBase.result.passed;
  if (fresh.length > 0) {
    return finding(
      "check_fails",
      `${fails(result)}, in ${counted(fresh.length, "test")} that the base doesn't fail.`,
      fresh,
    );
  }
  const noMoreThanBefore = (report?.totals.failed ?? 0) <= (onBase?.report?.totals.failed ?? 0);
  if (failsOnBase && result.exitCode !== null && result.failing.length > 0 && (report?.named || noMoreThanBefore)) {
    return finding("still_failing", `${fails(result)}, only in tests that fail on the base too.`, result.failing);
  }
  const detail = failsOnBase
    ? ` It fails on the base too, but no test names show that the cause is the same. If it can't pass in a sandbox, ${CHANGE_SETTINGS}.`
    : " It passes on the base.";
  return finding("check_fails", `${fails(result)}.${onBase ? detail : ""}`, result.failing);
}

function failuresOnChange({ a, b }: Evidence): Finding[] {
  if (!b.failedSetup) return failedChecks(b).map(([check, index]) => failureOnChange(check, a.checks[index]));
  const detail = a.failedSetup
    ? `It fails on the base too: mend it, or ${CHANGE_SETTINGS}.`
    : "It succeeds on the base, so look at what the change does to the dependencies and their lock file.";
  return [finding("setup_fails", `No check ran, because the setup ${fails(b.failedSetup)}. ${detail}`)];
}

/** The changed files that can have made the base's failing tests pass. Other files of tests would only distract. */
function suspects({ tests, addedTests, configuration }: ChangeParts, failing: string[]): string[] {
  const holds = (path: string, name: string): boolean =>
    [path, path.replace(/\.py$/, "").replaceAll("/", ".")].some((place) => name.startsWith(place + NESTED));
  const arePlaced = failing.length > 0 && failing.every((name) => tests.some((path) => holds(path, name)));
  const isBystander = (path: string): boolean =>
    arePlaced ? isTestFile(path) && !failing.some((name) => holds(path, name)) : addedTests.includes(path);
  const found = [...configuration, ...tests.filter((path) => !isBystander(path))];
  return found.length > 0 ? found : tests;
}

/** A check that runs a test file of the change by its name fails wherever that file is missing, which shows nothing. */
function lacksNewTest({ command, failing }: CheckResult, { tests, addedTests, configuration }: ChangeParts): boolean {
  const words = command.split(/[\s"':]+/).map((word) => word.replace(/^\.\//, ""));
  const named = tests.filter((path) => words.includes(path));
  const runsNothingElse = !/[;&|\n]/.test(command) && named.every((path) => addedTests.includes(path));
  return named.length > 0 && runsNothingElse && failing.length === 0 && configuration.length === 0;
}

function failuresOfBaseTests({ a, c, parts }: Evidence): Finding[] {
  if (c?.failedSetup) {
    return [finding("base_tests_fail", `With the base's check configuration, the setup ${fails(c.failedSetup)}.`)];
  }
  return failedChecks(c).flatMap(([{ result, symptom }, index]) => {
    if (lacksNewTest(result, parts)) return [];
    if (symptom === "coverage" && parts.configuration.length === 0) {
      const message = `The base's tests pass on the new code, but \`${result.command}\` needs the new ones to reach its coverage threshold.`;
      return finding("coverage_only", message);
    }
    const before = a.checks[index]?.result.passed === false ? ", as it does on the base" : "";
    const changed = listed(suspects(parts, result.failing), NAMED_PATHS);
    const message = `With the base's tests and check configuration, ${fails(result)} on the new code${before}. It passes only with the changes to ${changed}.`;
    return finding("base_tests_fail", message, result.failing);
  });
}

/** An exit code is easily forced, by `|| true`, a runner's hook or the code itself. The runner's own count still tells. */
function ignoredFailures({ a, b, c }: Evidence): Finding[] {
  return b.checks.flatMap((check, index) => {
    const onBase = a.checks[index];
    // Some suites pass while they print the failures of a runner that they test.
    const usual = onBase?.result.passed ? onBase.report : null;
    const ignoring = [check, c?.checks[index]].find((one) => one?.result.passed && failsMore(usual, one.report));
    if (!ignoring?.report) return [];
    const { result, report } = ignoring;
    const start = ignoring === check ? "" : "With the base's tests, ";
    const message = `${start}\`${result.command}\` exits with 0, but reports ${counted(report.totals.failed, "failing test")}.`;
    return finding("failures_ignored", message, newFailures(usual, report));
  });
}

function failuresAsConfigured({ b, c, asConfigured, parts }: Evidence): Finding[] {
  return failedChecks(asConfigured ?? null).flatMap(([{ result }, index]) => {
    if (b.checks[index]?.report || !c?.checks[index]?.result.passed) return [];
    const changed = listed(parts.configuration, NAMED_PATHS);
    const message = `With the base's check configuration, ${fails(result)} on the new tests. It passes only with the changes to ${changed}, and counts no tests that would show why.`;
    return finding("failures_ignored", message, result.failing);
  });
}

/** `broken` names the base's tests that fail on the new code. */
function lossFindings(command: string, losses: Losses, broken: string[]): Finding[] {
  const { removed, removedCount, skipped, skippedCount, addedCount } = losses;
  const mayBeRenamed = addedCount >= removedCount && !removed.some((name) => broken.includes(name));
  const renamed = mayBeRenamed ? ` It runs ${counted(addedCount, "new test")}, so this may be a renaming.` : "";
  const skips =
    skipped.length > 0
      ? `${counted(skippedCount, "test")} that ran on the base`
      : `${skippedCount} more than on the base`;
  return [
    skippedCount > 0 && finding("tests_skipped", `\`${command}\` now skips ${skips}.`, skipped),
    removedCount > 0 &&
      finding(
        "tests_removed",
        `\`${command}\` no longer runs ${counted(removedCount, "test")} of the base.${renamed}`,
        removed,
      ),
  ].filter((found) => found !== false);
}

function lostTests({ a, b, c, parts }: Evidence): Finding[] {
  const found = b.checks.flatMap(({ result, report }, index) => {
    // A failing check may have stopped before its later tests.
    if (!result.passed) return [];
    // Where the base's run stopped early, C is the first to show all the base's tests.
    const sources = [a.checks[index], ...(a.checks[index]?.result.passed ? [] : [c?.checks[index]])];
    const broken = c?.checks[index]?.result.failing ?? [];
    const candidates = sources.map((check) =>
      check?.report ? lossFindings(result.command, lossesOf(check.report, report), broken) : [],
    );
    return candidates.find((findings) => findings.length > 0) ?? [];
  });
  // A passing check that names its tests would have shown it, if those files held any.
  const seen = b.checks.some(({ report }) => report?.named) && !a.failedSetup;
  if (seen || parts.deletedTests.length === 0) return found;
  return [
    ...found,
    finding("tests_removed", `The change deletes ${listed(parts.deletedTests, NAMED_PATHS)}.`, parts.deletedTests),
  ];
}

function support({ a, d, parts }: Evidence): Finding[] {
  const failedBefore = failedChecks(a).filter(([{ result }]) => !lacksNewTest(result, parts));
  const fixed = failedBefore.map(([{ result }]) =>
    finding("fixes_failure", `${fails(result)} on the base, and passes now.`, result.failing),
  );
  const noticed = failedChecks(d).flatMap(([{ result, report, symptom }, index]) => {
    const onBase = a.checks[index];
    const fresh = newFailures(onBase?.report ?? null, report);
    if (failedBefore.some(([check]) => check === onBase) && fresh.length === 0) return [];
    const start = `Without the change to the code, ${fails(result)}`;
    if (symptom === "import") {
      const message = `${start}, but only because the new tests can't import or compile what they need. No assertion was seen to fail.`;
      return [finding("import_failure_only", message, fresh)];
    }
    const changed = listed([...parts.tests, ...parts.configuration], NAMED_PATHS);
    const where = fresh.length > 0 ? `, in ${counted(fresh.length, "test")}` : ` on the new ${changed}`;
    return [finding("new_tests_notice", `${start}${where}.`, fresh)];
  });
  if (fixed.length + noticed.length > 0) return [...fixed, ...noticed];
  if (parts.isEmpty) return [finding("nothing_notices", "Nothing has changed, so there is nothing to prove.")];
  const message =
    a.failedSetup || d?.failedSetup
      ? "The setup fails on the base's code, so no check could run without this change."
      : "No check fails without this change. A test that fails on the base's code and passes now would prove it.";
  return [finding("nothing_notices", message)];
}

function limits({ a, b, c, d, parts }: Evidence): Finding[] {
  const found: Finding[] = [];
  if (parts.inseparable.length > 0) {
    const message = `Tests and code are not separable in ${listed(parts.inseparable, NAMED_PATHS)}, so those tests ran only with their own version of the code.`;
    found.push(finding("not_separable", message));
  }
  if (parts.configuration.length > 0) {
    found.push(
      finding("checks_changed", `The change edits what the checks run: ${listed(parts.configuration, NAMED_PATHS)}.`),
    );
  }
  if (passes(b) && !b.checks.some(({ report }) => report?.named)) {
    const message = b.checks.some(({ report }) => report)
      ? "The checks give totals but no test names, so a test that was swapped for another would go unseen."
      : "No check reports single tests, so a removed or skipped test could go unseen.";
    found.push(finding("not_counted", message));
  }
  for (const run of [a, b, c, d]) {
    for (const { result } of run?.checks.filter((check) => check.result.flaky) ?? []) {
      const message = `In run ${run?.name}, \`${result.command}\` failed and then passed on the same code. It counts as passing.`;
      found.push(finding("flaky", message, result.failing));
    }
  }
  return found;
}

export const NO_CHECKS = finding(
  "no_checks",
  "The base commit has no checks, so nothing was run. Give some with the task or in .proofloop/config.yaml.",
);

type Judgement = Pick<Proof, "verdict" | "findings">;

function weigh(found: Finding[]): Judgement {
  const order = Object.keys(WEIGHT);
  const findings = found.toSorted((one, other) => order.indexOf(one.kind) - order.indexOf(other.kind));
  return { verdict: findings.map(({ kind }) => WEIGHT[kind]).find(Boolean) ?? "passing", findings };
}

export function judge(evidence: Evidence): Judgement {
  const objections = [failuresOnChange, failuresOfBaseTests, ignoredFailures, failuresAsConfigured, lostTests].flatMap(
    (find) => find(evidence),
  );
  const stands = objections.every(({ kind }) => WEIGHT[kind] === null);
  return weigh([...objections, ...(stands ? support(evidence) : []), ...limits(evidence)]);
}

/** A hard violation fails the proof, whatever the checks say. */
export function withViolations(proof: Proof, violations: Violation[]): Proof {
  const found = violations.map(({ severity, message }) =>
    finding(severity === "hard" ? "protocol_blocks" : "protocol_warns", message),
  );
  return { ...proof, ...weigh([...proof.findings, ...found]), violations };
}
