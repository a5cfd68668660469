import { baseUpdateEvents, conflictMessage, planMove } from "../commands/update-base.ts";
import { labelOf } from "../core/autopilot/blocks.ts";
import { type Job, jobsOf, type ProjectState } from "../core/autopilot/state.ts";
import { type RunState, required } from "../core/state.ts";
import { reviewStep } from "../core/steps.ts";
import { oneLine } from "../core/title.ts";
import { type EventBody, Problem, type ProjectEventBody, startOf } from "../protocol/index.ts";
import { fundsForJob } from "./assign.ts";
import type { Beat } from "./beat.ts";
import { jobClosed, ofJob } from "./closing.ts";
import { guardedCriteria } from "./orders.ts";

const KEPT_CLAIMS = 10;
const CLAIM_CHARACTERS = 500;

/** An item is complete once the branch has been verified with it. */
export function completion({ merge }: ProjectState): ProjectEventBody[] {
  if (!merge) return [];
  return [
    {
      type: "item_moved",
      by: "qa",
      about: merge.about,
      taskId: merge.taskId,
      status: "completed",
      verdict: merge.landing.verdict,
    },
  ];
}

/** Takes in what others have done to the branch. One that is gone starts again from main, as does one that main holds. */
export async function followBranch(beat: Beat, { evenUnverified = false } = {}): Promise<void> {
  const { project } = beat;
  if (!evenUnverified && (project.merge || project.tip !== project.verified)) return;
  const branch = await beat.branch();
  const { tip, main } = await branch.tips(project.mainBranch);
  const startAt = (commit: string): Promise<void> => {
    const reason = "The branch was replaced before its merge had been verified.";
    const lost =
      project.merge &&
      ({ type: "item_moved", by: "qa", about: project.merge.about, status: "needs_revision", reason } as const);
    return beat.record({ type: "branch_started", by: "orchestrator", commit }, ...(lost ? [lost] : []));
  };
  const mayFollow = !evenUnverified && jobsOf(project, "build").length === 0;
  if (main !== null && (tip === null || (mayFollow && tip !== main && (await branch.contains(main, tip))))) {
    await branch.advance(main);
    return startAt(main);
  }
  if (tip === null || tip === project.tip) return;
  const hasGrown = tip !== main && project.tip !== null && (await branch.contains(tip, project.tip));
  return hasGrown ? beat.record({ type: "branch_moved", by: "orchestrator", commit: tip }) : startAt(tip);
}

/** Where the item's own proof ran all that an audit would, on these very files, there is nothing left to run. */
function needsAudit(project: ProjectState, { about, landing }: NonNullable<ProjectState["merge"]>): boolean {
  const { checks: suite } = project.settings;
  const isSuiteInDoubt = suite === null && (project.items.get(about)?.checks.length ?? 0) > 0;
  const isOpen = [...(suite ?? []), ...guardedCriteria(project)].some((command) => !landing.covered.includes(command));
  return landing.base !== null && (isSuiteInDoubt || isOpen);
}

/** Makes the merge that the log says has begun, whether in this tick or before a crash. */
export async function finishMerge(beat: Beat): Promise<void> {
  const { project } = beat;
  const { merge } = project;
  if (!merge || merge.commit !== null) return;
  const { about, taskId, landing, at } = merge;
  const subject = oneLine(`Merge ${about}: ${project.items.get(about)?.title}`);
  const message = `${subject}\n\nProof: ${landing.verdict}\nProofloop-Item: ${about}`;
  const commit = await (await beat.branch()).merge({ ...landing, message, time: at });
  const ended = { type: "merge_ended", by: "orchestrator", about, taskId, commit } as const;
  if (commit === null) return beat.record(ended).then(() => followBranch(beat));
  const verified = needsAudit(project, merge)
    ? []
    : [{ type: "branch_verified", by: "qa", commit } as const, ...completion(project)];
  await beat.record(ended, jobClosed(beat, required(project.jobs.get(taskId), "job")), ...verified);
}

/** The delivery proves a change again before it commits, and sends one that no longer holds back to its agent. */
function toDelivery(run: RunState): EventBody {
  const [delivery] =
    Object.entries(run.workflow.steps).find(([, step]) => "action" in step && step.action === "deliver") ?? [];
  return { type: "review_requested", step: required(delivery ?? reviewStep(run), "step that delivers") };
}

async function moveOntoTip(beat: Beat, job: Job, run: RunState): Promise<boolean> {
  const { installation } = beat;
  const limits = fundsForJob(beat, job, run);
  if (!limits) return false;
  const move = await planMove(installation, run, beat.signal);
  if (!move)
    throw new Problem(
      "conflict",
      `Its task does not start from ${beat.project.branch}. Remove the item, and add it again.`,
    );
  const hasConflicts = move.conflicts.length > 0;
  const next: EventBody = hasConflicts
    ? { ...(await conflictMessage(installation, run, move)), prompting: "conflict" }
    : toDelivery(run);
  const funded = { type: "run_resumed", model: run.model, corrections: limits } as const;
  if (!(await beat.append(run, ...(await baseUpdateEvents(installation, run, move)), next, funded))) return true;
  const message = `${labelOf(beat.project, job.subject)}: the branch has moved, so ${hasConflicts ? "its agent resolves the conflicts" : "it is proved again there"}.`;
  await beat.record({ type: "stepped_in", ...ofJob(job), by: "orchestrator", message });
  return false;
}

/** Brings a finished build onto the branch, once that is verified and is the very base that the build was proved on. */
export async function land(beat: Beat, job: Job, run: RunState): Promise<boolean> {
  const base = required(run.prepared, "project").base.commit;
  if (base !== beat.project.tip) await followBranch(beat);
  const { merge, tip, verified } = beat.project;
  if (merge || tip !== verified) return false;
  if (base !== tip) return moveOntoTip(beat, job, run);

  const { verdict, checks } = required(run.proof, "proof");
  const concerning = { ...ofJob(job), about: job.subject };
  if (run.files.size === 0) {
    await beat.record(jobClosed(beat, job), { type: "item_moved", ...concerning, status: "completed", verdict });
    return false;
  }
  // A person may have approved it as a patch.
  if (run.deliveredCommit === null || run.delivery.as === "patch")
    throw new Problem("conflict", "Its task was delivered as a patch. Reopen that one, and deliver it as a branch.");
  const claims = (run.work?.claims ?? []).slice(0, KEPT_CLAIMS).map((claim) => startOf(claim, CLAIM_CHARACTERS));
  const landing = {
    base,
    delivered: run.deliveredCommit,
    verdict,
    covered: checks.map(({ command }) => command),
    claims,
  };
  await beat.recordFor(({ items }) =>
    items.has(job.subject) ? [{ type: "merge_started", ...concerning, landing }] : [],
  );
  await beat.attempt("merge", "merge onto its branch", () => finishMerge(beat));
  return false;
}
