import type { ClaimCount, Report, RunEvent, Submission } from "../../protocol/index.ts";
import { currentStep, type RunState } from "../state.ts";
import type { Errand, Stage } from "./errand-state.ts";
import { refusalOf, setbackOf } from "./setback.ts";

export function recordReport(run: RunState, report: Report): RunState {
  const { input } = report;
  const said =
    "summary" in input ? input.summary : "note" in input ? input.note : "markdown" in input && input.markdown;
  const summary = said || ("items" in input ? input.items.map(({ title }) => `- ${title}`).join("\n") : "");
  return { ...run, work: { summary, claims: [] }, errand: run.errand && { ...run.errand, report } };
}

function stageAt(run: RunState): Stage {
  const step = currentStep(run);
  if (!step || ("ask" in step ? step.ask === "review" : step.status === "verifying"))
    return { status: "pending_verification" };
  const reason = refusalOf(run, run.visit?.from?.outcome);
  return reason === null ? { status: "in_progress" } : { status: "needs_revision", reason };
}

function withStage({ stages }: Errand, stage: Stage): Stage[] {
  const last = stages.at(-1)?.status;
  // An item stays in revision until its agent hands it in again.
  const isNews = stage.status !== last && !(last === "needs_revision" && stage.status === "in_progress");
  return isNews ? [...stages, stage] : stages;
}

export function addClaims(one: ClaimCount, other: ClaimCount): ClaimCount {
  return { made: one.made + other.made, refuted: one.refuted + other.refuted };
}

/** Handing in work is a claim that it is done. */
function claimsIn(submission: Submission | undefined): ClaimCount {
  if (submission?.tool === "submit_work") return { made: 1, refuted: 0 };
  const tested =
    submission?.tool === "submit_verdict" || submission?.tool === "submit_qa" ? submission.input.claims : [];
  return { made: tested.length, refuted: tested.filter(({ verified }) => !verified).length };
}

function ending(run: RunState, errand: Errand): Errand {
  const reason = setbackOf({ ...run, errand });
  const stages: Stage[] = reason === null ? errand.stages : [...errand.stages, { status: "needs_revision", reason }];
  return { ...errand, stages, restedAt: run.updatedAt, outage: null };
}

function follow(run: RunState, errand: Errand, event: RunEvent): Partial<Errand> | null {
  const restarted = { progressAt: event.at, halt: null };
  const progressed = { progressAt: event.at, outage: null, fault: null };
  switch (event.type) {
    case "step_entered":
      return { ...restarted, stages: withStage(errand, stageAt(run)) };
    // The base's checks run beside the first model calls, so their end says nothing of the model.
    case "baseline_recorded":
    case "command_ended":
      return { progressAt: event.at };
    case "project_prepared":
    case "model_replied":
    case "executor_answered":
    case "conversation_summarised":
      return progressed;
    case "tool_ended":
      return { ...progressed, claims: addClaims(errand.claims, claimsIn(event.submission)) };
    case "action_ended":
      return {
        ...progressed,
        claims: addClaims(errand.claims, { made: 0, refuted: Number(event.outcome === "failed") }),
      };
    case "model_retrying":
      return { outage: { since: errand.outage?.since ?? event.at, message: event.message } };
    case "gates_judged":
      return { gates: event.gates };
    case "audit_recorded":
      return { audit: event.audit };
    case "wait_opened":
      return { restedAt: event.at };
    case "wait_answered":
    case "message_sent": {
      const revisions = errand.revisions + Number(event.prompting === "revision");
      return { ...restarted, revisions, wasHelped: errand.wasHelped || !event.prompting };
    }
    case "files_edited":
      return { wasHelped: errand.wasHelped || event.edit.way !== "base_update" };
    case "run_resumed":
      return restarted;
    case "run_completed":
      return ending(run, errand);
    case "run_failed":
      return ending(run, { ...errand, fault: event.error });
    case "run_cancelled":
      return ending(run, { ...errand, halt: event.halt ?? null });
    default:
      return null;
  }
}

/** `run` holds the event already. */
export function followErrand(run: RunState, event: RunEvent): RunState {
  const change = run.errand && follow(run, run.errand, event);
  if (!run.errand || !change) return run;
  const next = { ...run, errand: { ...run.errand, ...change } };
  if (event.type !== "audit_recorded") return next;
  const { commands, regression } = event.audit;
  const summary = regression
    ? `Commit ${regression.commit} is a regression. ${regression.reason}`
    : `Nothing that passed before fails now. Checks run: ${commands.length}.`;
  return { ...next, work: { summary, claims: [] } };
}
