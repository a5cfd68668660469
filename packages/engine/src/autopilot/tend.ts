import { resumptionEvents } from "../commands/next-model.ts";
import { labelOf } from "../core/autopilot/blocks.ts";
import { isOrphan, type JobMove, nextMove } from "../core/autopilot/next-move.ts";
import { isJobPaused, type Job } from "../core/autopilot/state.ts";
import type { RunState } from "../core/state.ts";
import type { EventBody } from "../protocol/index.ts";
import { fundsForJob, jobOpened } from "./assign.ts";
import type { Beat } from "./beat.ts";
import { jobClosed, jobFailed, newsOf, ofJob } from "./closing.ts";
import { land } from "./landing.ts";
import { heedAudit } from "./regression.ts";
import { reportEvents } from "./results.ts";
import { startJob } from "./start-job.ts";

/** A run at work may move between a look and the append, and one move may call for the next. */
const MOST_MOVES = 8;

/** The moves of one job. Each gives whether the job should be looked at again in this tick. */
class Tending {
  constructor(
    private readonly beat: Beat,
    private readonly job: Job,
    private readonly run: RunState,
  ) {}

  private async stepIn(deed: string, ...events: EventBody[]): Promise<true> {
    const { beat, job, run } = this;
    const message = `${labelOf(beat.project, job.subject)}: ${deed}`;
    if (await beat.append(run, ...events))
      await beat.record({ type: "stepped_in", ...ofJob(job), by: "orchestrator", message });
    return true;
  }

  private async wake(): Promise<boolean> {
    const { beat, run } = this;
    const limits = fundsForJob(this.beat, this.job, this.run);
    if (!limits) return false;
    const { model: chosen, agents, setup } = beat.project.settings;
    const code = run.ended === "error" ? run.error?.code : undefined;
    // A person may have put the project's settings right since.
    const corrections = {
      ...(code === "setup_failed" && { setup: setup ?? undefined }),
      ...((code === "provider_error" || run.wait) && { model: agents[this.job.role]?.model ?? chosen ?? undefined }),
    };
    await beat.append(run, ...(await resumptionEvents(beat.installation, run, { ...limits, ...corrections })));
    return true;
  }

  private async lookForKey(): Promise<boolean> {
    const { installation, project } = this.beat;
    const providers = await installation.keychain.providers(project.owner.id);
    const named = project.settings.agents[this.job.role]?.model ?? project.settings.model;
    const isUsable = providers.some(({ provider }) =>
      named ? named.startsWith(`${provider}/`) : !this.run.options.model,
    );
    const hasOwn = "url" in (await installation.keychain.connectionFor(this.run));
    if (hasOwn || (isUsable && (named || this.run.usage.output === 0))) await this.wake();
    return false;
  }

  private async revise({ reason, hint }: { reason: string; hint: string | null }): Promise<boolean> {
    const limits = fundsForJob(this.beat, this.job, this.run);
    if (!limits) return false;
    const text = this.beat.installation.note("send_back", { reason, hint });
    const message = { type: "message_sent", text, prompting: "revision" } as const;
    // The message reopens the run, and the limits then hold before its next model call.
    return this.stepIn("it goes back to its agent with the reason.", message, {
      type: "run_resumed",
      model: this.run.model,
      corrections: limits,
    });
  }

  private async fail(move: { reason: string; byPerson?: boolean }): Promise<boolean> {
    const { beat, job, run } = this;
    if (!run.ended && !(await beat.append(run, { type: "run_cancelled", reason: move.reason, halt: "refusal" })))
      return true;
    await beat.record(...jobFailed(beat, job, move));
    return false;
  }

  private async finish(): Promise<boolean> {
    const { beat, job, run } = this;
    if (job.kind === "build") return land(beat, job, run);
    if (job.kind === "audit") await heedAudit(beat, job, run);
    else if (!run.errand?.report)
      await beat.record(...jobFailed(beat, job, { reason: "Its workflow ended with no report." }));
    else {
      const { report } = run.errand;
      await beat.recordFor((project) => [jobClosed(beat, job), ...reportEvents(project, job, report)]);
    }
    return false;
  }

  async make(move: NonNullable<JobMove>): Promise<boolean> {
    const { beat, job, run } = this;
    const answer = { type: "wait_answered", prompting: "timeout", approved: true } as const;
    switch (move.kind) {
      case "halt": {
        const cancelled = { type: "run_cancelled", reason: move.reason, halt: move.halt } as const;
        return move.halt === "stuck"
          ? this.stepIn(`its agent is stuck, and was stopped. ${move.reason}`, cancelled)
          : beat.append(run, cancelled).then(() => true);
      }
      case "wake":
        return this.wake();
      case "look_for_key":
        return this.lookForKey();
      case "approve":
        return this.stepIn("nobody answered its gate in time, and the set answer is to approve.", {
          ...answer,
          text: "",
        });
      case "leave_unanswered":
        return this.stepIn("nobody answered its question in time, so the agent decides.", {
          ...answer,
          text: beat.installation.note("nobody_answers"),
          lane: run.wait?.unit,
        });
      case "consult":
        return beat.record(jobOpened("advice", "orchestrator", job.subject)).then(() => false);
      case "revise":
        return this.revise(move);
      case "fail":
        return this.fail(move);
      case "finish":
        return this.finish();
    }
  }
}

async function tendWithoutRun(beat: Beat, job: Job): Promise<boolean> {
  if (!job.isStarted && !isOrphan(beat, job)) return !isJobPaused(beat.project, job) && startJob(beat, job);
  // A merge that has begun needs its run no longer.
  if (beat.project.merge?.taskId !== job.taskId)
    await beat.record(...jobFailed(beat, job, { reason: "Its task was deleted.", byPerson: true }));
  return false;
}

/** Takes in what a job's run has done, and does about it whatever is due. */
export async function tendJob(beat: Beat, taskId: string): Promise<void> {
  for (let [moves, goesOn] = [0, true]; goesOn && moves < MOST_MOVES; moves++) {
    const known = beat.project.jobs.get(taskId);
    if (!known) return;
    const run = moves === 0 ? beat.runs.get(taskId) : await beat.installation.autopilot.runOf(beat.project, taskId);
    if (!run) {
      goesOn = await tendWithoutRun(beat, known);
      continue;
    }
    beat.runs.set(taskId, run);
    await beat.record(...newsOf(beat, known, run));
    const job = beat.project.jobs.get(taskId) ?? known;
    const move = beat.project.merge?.taskId === taskId ? null : nextMove(beat, job, run);
    goesOn = move !== null && (await new Tending(beat, job, run).make(move));
  }
}
