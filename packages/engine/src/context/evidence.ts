import type { Project } from "../ports/workspace.ts";
import type { Checkpoint, CheckResult, FileChange, Proof } from "../protocol/index.ts";
import { wholeDiffs } from "../workspace/index.ts";

const DIFF_CHARACTERS = 80_000;
const DIFF_FILES = 100;
export const LISTED_PATHS = 200;
const CHECK_OUTPUT_CHARACTERS = 8000;
const LEAST_OUTPUT_CHARACTERS = 400;

/** Whole files' diffs, the smallest first, so that a lock file can't crowd out the change that matters. */
export async function boundedDiff(
  files: Checkpoint,
  project: Project,
  share: number,
): Promise<{ diff: string; diff_omits: string[] }> {
  const lines = ({ additions, deletions }: FileChange): number => additions + deletions;
  const candidates = [...files.values()].filter(({ binary }) => !binary).sort((a, b) => lines(a) - lines(b));
  const { diff, paths } = await wholeDiffs(candidates.slice(0, DIFF_FILES), project.blobs, DIFF_CHARACTERS * share);
  return { diff, diff_omits: [...files.keys()].filter((path) => !paths.includes(path)).slice(0, LISTED_PATHS) };
}

export function shortOutput(check: CheckResult, share: number): CheckResult {
  const { output } = check;
  const half = Math.ceil(Math.max(CHECK_OUTPUT_CHARACTERS * share, LEAST_OUTPUT_CHARACTERS) / 2);
  return {
    ...check,
    output: output.length > 2 * half ? `${output.slice(0, half)}\n…\n${output.slice(-half)}` : output,
  };
}

export function withFailures(proof: Proof, share: number): Record<string, unknown> {
  const failedSetup = proof.runs.find(({ name }) => name === "B")?.failedSetup;
  const failures = failedSetup ? [failedSetup] : proof.checks.filter(({ passed }) => !passed);
  return { ...proof, failures: failures.map((check) => shortOutput(check, share)) };
}
