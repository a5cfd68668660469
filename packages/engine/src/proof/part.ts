import { isDeepStrictEqual } from "node:util";
import type { Checkpoint, CheckResult } from "../protocol/index.ts";
import { baseline } from "./baseline.ts";
import { newFailures } from "./compare.ts";
import { type Check, type ProofContext, passes, performRun, publicRun } from "./run.ts";
import { nameOf } from "./runners/report.ts";
import { fails } from "./verdict.ts";

const NAMED_TESTS = 5;

function faultOf({ result, report }: Check, onBase: Check | undefined): string[] {
  if (result.passed) return [];
  const fresh = newFailures(onBase?.report ?? null, report);
  const passedBefore = new Set(onBase?.report?.tests.flatMap((test) => (test.status === "passed" ? nameOf(test) : [])));
  // Tests that could not be loaded before come to light one part at a time, and most must wait for other parts.
  const broken = onBase?.symptom === "import" ? fresh.filter((name) => passedBefore.has(name)) : fresh;
  if (onBase && !onBase.result.passed && broken.length === 0) return [];
  return [`${fails(result)}${broken.length > 0 ? `, in ${broken.slice(0, NAMED_TESTS).join("; ")}` : ""}.`];
}

/**
 * Runs checks on a part of a change, in a fresh workspace. What fails on the base too is not held against it, since
 * that may take the whole change, which gets the full proof.
 */
export async function checkPart(
  context: ProofContext,
  checkpoint: Checkpoint,
  commands: string[],
): Promise<{ checks: CheckResult[]; faults: string[] }> {
  if (commands.length === 0) return { checks: [], faults: [] };
  const { project, latestPart } = context;
  const overlay = new Map([...checkpoint].map(([path, { after }]) => [path, after]));
  const chosen = { ...project, settings: { ...project.settings, checks: commands } };
  const run = await performRun({ ...context, project: chosen }, "B", overlay);
  if (run.failedSetup) return { checks: [run.failedSetup], faults: [`The setup ${fails(run.failedSetup)}.`] };
  if (latestPart && passes(run) && isDeepStrictEqual(commands, project.settings.checks))
    latestPart.passed = { overlay, run };
  const onBase = passes(run) || project.settings.checks.length === 0 ? [] : (await baseline(context)).checks;
  const faults = run.checks.flatMap((check) =>
    faultOf(
      check,
      onBase.find(({ result }) => result.command === check.result.command),
    ),
  );
  return { checks: publicRun(run).checks, faults };
}
