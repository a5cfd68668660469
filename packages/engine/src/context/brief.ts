import { visitLimit } from "../core/budget.ts";
import { type RunState, required } from "../core/state.ts";
import type { Project } from "../ports/workspace.ts";
import type { Checkpoint, FileChange, Proof } from "../protocol/index.ts";
import { buildPatch } from "../workspace/index.ts";
import { fileTree } from "./file-tree.ts";
import { namedFiles } from "./named-files.ts";

const DIFF_CHARACTERS = 80_000;
const DIFF_FILES = 100;
const LISTED_PATHS = 200;
const CHECK_OUTPUT_CHARACTERS = 8000;

/** Whole files' diffs, the smallest first, so that a lock file can't crowd out the change that matters. */
async function boundedDiff(files: Checkpoint, project: Project): Promise<{ diff: string; diff_omits: string[] }> {
  const lines = ({ additions, deletions }: FileChange): number => additions + deletions;
  const candidates = [...files.values()].filter(({ binary }) => !binary).sort((a, b) => lines(a) - lines(b));
  const chosen = new Map(candidates.slice(0, DIFF_FILES).map((change) => [change.path, change]));
  let diff = "";
  while (chosen.size > 0) {
    diff = (await buildPatch(chosen, project.blobs)).toString();
    if (diff.length <= DIFF_CHARACTERS) break;
    diff = "";
    for (const path of [...chosen.keys()].slice(Math.floor(chosen.size * 0.75))) chosen.delete(path);
  }
  return {
    diff: diff.trimEnd(),
    diff_omits: [...files.keys()].filter((path) => !chosen.has(path)).slice(0, LISTED_PATHS),
  };
}

function withFailures(proof: Proof): Record<string, unknown> {
  const failedSetup = proof.runs.find(({ name }) => name === "B")?.failedSetup;
  const failures = (failedSetup ? [failedSetup] : proof.checks.filter(({ passed }) => !passed)).map((check) => {
    const { output } = check;
    const half = CHECK_OUTPUT_CHARACTERS / 2;
    return {
      ...check,
      output: output.length > 2 * half ? `${output.slice(0, half)}\n…\n${output.slice(-half)}` : output,
    };
  });
  return { ...proof, failures };
}

/** All that an agent's templates may print. `docs/workflows.md` explains each. */
export const BRIEF_VALUES = [
  "task",
  "answers",
  "messages",
  "returning",
  "outcome",
  "token_limit",
  "tree",
  "named_files",
  "setup",
  "checks",
  "notices",
  "plan",
  "work",
  "review",
  "proof",
  "changed_files",
  "warnings",
  "diff",
  "diff_omits",
] as const;

export async function briefValues(
  state: RunState,
  project: Project,
  returning: boolean,
): Promise<Record<(typeof BRIEF_VALUES)[number], unknown>> {
  const { settings, notices } = required(state.prepared, "project");
  return {
    task: state.options.task,
    answers: state.answers,
    messages: state.hearers.map((to, place) => ({ to, text: state.messages[place]?.text })),
    returning,
    outcome: state.visit?.from?.outcome ?? null,
    token_limit: visitLimit(state),
    tree: fileTree([...project.files.keys()]),
    named_files: await namedFiles(state.options.files, state.files, project),
    setup: settings.setup,
    checks: settings.checks,
    notices,
    plan: state.plan,
    work: state.work,
    review: state.review,
    proof: state.proof && withFailures(state.proof),
    changed_files: [...state.files.keys()].slice(0, LISTED_PATHS),
    warnings: state.warnings,
    ...(await boundedDiff(state.files, project)),
  };
}
