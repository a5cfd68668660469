import { type Job, nextId, type ProjectState } from "../core/autopilot/state.ts";
import { type RunState, required } from "../core/state.ts";
import type { Note } from "../ports/notes.ts";
import { MAX_CHECKS, type NewItem, type ProjectEventBody, type Regression, shortCommit } from "../protocol/index.ts";
import type { Beat } from "./beat.ts";
import { jobClosed } from "./closing.ts";
import { completion, followBranch } from "./landing.ts";

const FIRST_IN_LINE = 1000;

function repairEvents(
  project: ProjectState,
  regression: Regression,
  { note, taskId }: { note: Note; taskId: string },
): ProjectEventBody[] {
  const item: NewItem = {
    id: nextId(project, "item"),
    title: `Mend the regression in ${shortCommit(regression.commit)}`,
    description: note("repair", { regression }),
    ...{ priority: FIRST_IN_LINE, dependsOn: [], checks: regression.commands.slice(0, MAX_CHECKS) },
    ...{ source: "qa", ref: null, requirements: [] },
  };
  const concerning = { by: "qa", about: item.id, taskId } as const;
  return [
    ...completion(project),
    { type: "item_added", ...concerning, item },
    { type: "regression_kept", ...concerning, regression },
  ];
}

function sentBack({ project }: Beat, about: string, { reason: cause }: Regression): ProjectEventBody {
  const isLast = (project.items.get(about)?.rollbacks ?? 0) >= project.settings.revisions;
  const reason = `Its merge was rolled back. ${cause}`;
  return { type: "item_moved", by: "qa", about, status: isLast ? "failed" : "needs_revision", reason };
}

/** Verifies the branch, or undoes the commit that broke it. What can't safely be undone becomes the next item. */
export async function heedAudit(beat: Beat, job: Job, run: RunState): Promise<void> {
  const { project } = beat;
  const { subject: audited, taskId } = job;
  const { audit, duty } = required(run.errand, "errand");
  const closed = jobClosed(beat, job);
  if (!audit || audited !== project.tip) return beat.record(closed);
  const { regression } = audit;
  if (!regression)
    return beat.record(closed, { type: "branch_verified", by: "qa", taskId, commit: audited }, ...completion(project));

  const { commit } = regression;
  const about = project.merge?.commit === commit ? project.merge.about : undefined;
  const branch = await beat.branch();
  const { main } = await branch.tips(project.mainBranch);
  // Its undoing would reach main with the next approval.
  const isOnMain = main !== null && (await branch.contains(main, commit));
  const message = `Roll back ${about ?? shortCommit(commit)}\n\nThis reverts commit ${commit}.\n\n${regression.reason}`;
  const outcome = isOnMain
    ? "entangled"
    : await branch.revert({ commit, isOwn: about !== undefined, audited, message, time: job.openedAt });
  if (outcome === "moved") return beat.record(closed).then(() => followBranch(beat, { evenUnverified: true }));
  if (outcome === "entangled")
    return beat.recordFor((now) => [
      closed,
      ...repairEvents(now, regression, { note: beat.installation.note, taskId }),
    ]);
  const { revert } = outcome;
  await beat.record(
    closed,
    { type: "rolled_back", by: "qa", about, taskId, regression, revert },
    ...(about === undefined ? [] : [sentBack(beat, about, regression)]),
    // The files are those of the good commit again.
    ...(duty.audit?.commits.length === 1 ? [{ type: "branch_verified", by: "qa", commit: revert } as const] : []),
  );
}
