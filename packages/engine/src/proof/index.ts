import type { Overlay } from "../ports/workspace.ts";
import { type Checkpoint, type Proof, type ProofRun, sameVersion } from "../protocol/index.ts";
import { checkpointHash } from "../support/checkpoint-hash.ts";
import { baseline } from "./baseline.ts";
import { lossesOf, withStableNames } from "./compare.ts";
import { type ProofContext, passes, performRun, publicRun, type Run } from "./run.ts";
import { nameOf } from "./runners/report.ts";
import { type ChangeParts, splitChange } from "./split.ts";
import { type Evidence, judge, NO_CHECKS } from "./verdict.ts";

export { tryEachHunk } from "./hunks/index.ts";
export { checkPart } from "./part.ts";
export type { LatestPart, ProofContext } from "./run.ts";
export { resolveSettings } from "./settings.ts";
export { comparePages } from "./visual.ts";

/** Run A, from the cache where it can be. */
export async function runBaseline(context: ProofContext): Promise<ProofRun> {
  if (context.project.settings.checks.length === 0) return { name: "A", failedSetup: null, checks: [] };
  return publicRun(await baseline(context));
}

function sameOverlay(one: Overlay, other: Overlay): boolean {
  return (
    one.size === other.size &&
    [...one].every(([path, version]) => other.has(path) && sameVersion(version, other.get(path)))
  );
}

/** Names that only A has seen may be made anew in each run. C, or else a second A, tells. */
async function confirmNames(context: ProofContext, { a, b, c }: Evidence): Promise<Run> {
  const inDoubt = a.checks.some(({ report }, index) => {
    if (!report || !b.checks[index]?.result.passed) return false;
    const again = c?.checks === a.checks ? [] : (c?.checks[index]?.report?.tests ?? []);
    const seenAgain = new Set(again.map(nameOf));
    const { removed, addedCount } = lossesOf(report, b.checks[index].report);
    return addedCount > 0 && removed.some((name) => !seenAgain.has(name));
  });
  if (!inDoubt) return a;
  const again = await performRun(context, "A", new Map());
  const checks = a.checks.map((check, index) => ({
    ...check,
    report: check.report && withStableNames(check.report, again.checks[index]?.report ?? null),
  }));
  return { ...a, checks };
}

/** A check that counts no tests has only its exit code, and new configuration may have forced that. */
async function runAsConfigured(context: ProofContext, { b, parts }: Evidence): Promise<Run | undefined> {
  const { tests, configuration, codeOnly, whole } = parts;
  if (tests.length === 0 || configuration.length === 0 || b.checks.every(({ report }) => report)) return undefined;
  return performRun(context, "C", new Map([...codeOnly, ...[...whole].filter(([path]) => tests.includes(path))]));
}

async function gather(context: ProofContext, parts: ChangeParts): Promise<Evidence> {
  let a = await baseline(context);
  if (parts.isEmpty) return { a, b: { ...a, name: "B" }, c: null, d: null, parts };
  const known = context.latestPart?.passed;
  const b = known && sameOverlay(known.overlay, parts.whole) ? known.run : await performRun(context, "B", parts.whole);
  if (!passes(b)) return { a, b, c: null, d: null, parts };
  // A timeout on the base would now count as proof, so it has to happen twice.
  if (a.checks.some(({ result }) => result.exitCode === null)) a = await baseline(context);

  let c: Run | null = null;
  let d: Run | null = null;
  if (sameOverlay(parts.testsOnly, parts.whole)) {
    // With no change to the code, C is A over again, and D is B.
    c = { ...a, name: "C" };
    d = { ...b, name: "D" };
  } else if (parts.testsOnly.size > 0) {
    c = await performRun(context, "C", parts.codeOnly);
    d = await performRun(context, "D", parts.testsOnly);
  }
  const evidence = { a, b, c, d, parts };
  return {
    ...evidence,
    a: await confirmNames(context, evidence),
    asConfigured: await runAsConfigured(context, evidence),
  };
}

/** Runs the base's checks on a change, each time in a fresh workspace, and gives the verdict with its reasons. */
export async function prove(context: ProofContext, checkpoint: Checkpoint): Promise<Proof> {
  const parts = await splitChange(context.project, checkpoint);
  const subject = {
    claims: [],
    checkpoint: checkpointHash(checkpoint),
    changedTests: [...parts.tests, ...parts.configuration].sort(),
  };
  if (context.project.settings.checks.length === 0) {
    return { verdict: "unchecked", allPassed: false, checks: [], findings: [NO_CHECKS], runs: [], ...subject };
  }
  const evidence = await gather(context, parts);
  const { verdict, findings } = judge(evidence);
  const { a, b, c, d } = evidence;
  const runs = [a, b, c, d].filter((run) => run !== null).map(publicRun);
  return { verdict, allPassed: passes(b), checks: publicRun(b).checks, findings, runs, ...subject };
}
