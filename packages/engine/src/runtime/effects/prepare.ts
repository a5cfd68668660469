import type { RunState } from "../../core/state.ts";
import { carriedChange } from "../../loop/carried-files.ts";
import { loadLoopTeam } from "../../loop/for-task.ts";
import { LOOP_FOLDER } from "../../loop/team-file.ts";
import type { SandboxStatus } from "../../ports/sandbox.ts";
import { resolveSettings } from "../../proof/index.ts";
import { isProblem, type Prepared, Problem, type SandboxKind } from "../../protocol/index.ts";
import { loadSaved, type Saved } from "../../saved/index.ts";
import { requireSoundPlan } from "../../swarm/plan-review.ts";
import { checkpointEvents } from "../checkpoint-events.ts";
import type { EffectContext } from "../effect-context.ts";
import type { Parts } from "../parts.ts";

const UNCOMMITTED_LEFT_OUT =
  "The repository has uncommitted work, which was left out: the task starts from the last commit. Start a task with `uncommitted` to include it.";

function requireSandbox({ kind, obstacles }: SandboxStatus): SandboxKind {
  if (kind) return kind;
  const causes = obstacles.map(({ cause, fix }) => `${cause} ${fix}`).join(" ");
  throw new Problem(
    "sandbox_unavailable",
    `There is no sandbox to run commands in. ${causes} To go on without one, agree to that on the start page or set PROOFLOOP_SANDBOX=none. Then resume the task.`,
  );
}

/** A file of the repository that is not valid, such as its settings, is put right by a commit and a resume. */
function asRepositoryError(error: unknown): never {
  if (!isProblem(error) || error.code !== "invalid_input") throw error;
  throw new Problem("repository_error", error.message);
}

/** The branch or commit to start from. For a task that builds on another, that is wherever the other one ended. */
async function startingPoint({ owner, options, belonging }: RunState, { store, log }: Parts): Promise<string | null> {
  if (belonging.afterId === null) return options.branch ?? null;
  const earlier = await store.runs.find(owner, { id: belonging.afterId });
  if (!earlier)
    throw new Problem("dependency_failed", "The task that this one builds on has been deleted. Start this one anew.");
  if (earlier.status !== "complete") {
    throw new Problem(
      "dependency_failed",
      `This task builds on ${earlier.ref ?? earlier.name}, whose status is ${earlier.status}. Get that one to complete, then resume this one. Retrying the batch does both.`,
    );
  }
  const { branch, prepared, files, delivery } = await log.load(earlier.id);
  if (delivery.as === "patch" && files.size > 0) {
    throw new Problem(
      "dependency_failed",
      `This task builds on ${earlier.ref ?? earlier.name}, which was delivered as a patch. Reopen that one and deliver it as a branch, then resume this one.`,
    );
  }
  return branch ?? prepared?.base.branch ?? prepared?.base.commit ?? null;
}

/** Pins the base commit and fixes the checks, the protocols and the team, before any model is called. */
export async function prepare({ state, parts, resources, record, signal }: EffectContext): Promise<void> {
  const { options, carried } = state;
  const [repositories, branch] = await Promise.all([resources.repositories(), startingPoint(state, parts)]);
  // A team that comes with the task was read from the working tree, so its file has not been left out.
  const besides = typeof options.loop?.team === "object" ? LOOP_FOLDER : undefined;
  const [status, { base: pinned, hasUncommittedWork }] = await Promise.all([
    parts.sandboxes.status(),
    repositories.pin({ repo: options.repo ?? null, branch, besides }, signal).catch(asRepositoryError),
  ]);
  const sandbox = requireSandbox(status);
  // A snapshot pins its commit, and the change is still meant for the branch that the loop began on.
  const base = carried ? { ...pinned, branch: carried.branch } : pinned;
  let saved: Saved & Pick<Prepared, "loop"> = {};
  const project = await repositories
    .open(base, async (tree) => {
      // From this tree, or a repository that keeps agents out of .proofloop would lose its protocols with no word.
      saved = { ...(await loadSaved({ tree, home: parts.home }, state)), ...(await loadLoopTeam(tree, state)) };
      if (saved.plan) await requireSoundPlan(state, saved.plan, "The saved plan");
      return resolveSettings(tree, options);
    })
    .catch(asRepositoryError);
  resources.adopt(project);

  const included = hasUncommittedWork && options.uncommitted ? await project.changesIn(null) : [];
  const leftOut = hasUncommittedWork && !options.uncommitted && !carried ? [UNCOMMITTED_LEFT_OUT] : [];
  const notices = [...leftOut, ...(await project.missingParts())];
  await record.commit(
    { type: "project_prepared", prepared: { base, settings: project.settings, sandbox, notices, ...saved } },
    ...checkpointEvents(state.files, carried ? await carriedChange(carried, project) : included),
  );
}
