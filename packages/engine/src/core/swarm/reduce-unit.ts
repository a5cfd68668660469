import type { ConflictRecord, EventOf, RunEvent, Submission } from "../../protocol/index.ts";
import { pathsBetween, withPathsOf } from "../checkpoints.ts";
import { currentAgent, type RunState, withVisit } from "../state.ts";
import { missAnswer, recordMail } from "./mail.ts";
import { reopenUnit, replan } from "./open.ts";
import {
  changesOf,
  currentUnit,
  laneOf,
  swarmOf,
  teamOf,
  type Unit,
  withLane,
  withSwarm,
  withUnit,
  workerOf,
} from "./state.ts";

const KEPT_DECISIONS = 50;

/** The unit starts from the run's files as they are now, with whatever it has changed so far. */
function start(run: RunState, id: string, agent: string | null): RunState {
  const lane = laneOf(run, id);
  const { origin } = currentUnit(lane);
  const card = teamOf(run).agents.find(({ name }) => name === agent) ?? null;
  const own = pathsBetween(origin, lane.files);
  const name = workerOf(lane);
  const worker = run.workflow.agents[name];
  const agents = { ...run.workflow.agents, ...(worker && card?.model && { [name]: { ...worker, model: card.model } }) };
  const started = { ...lane, files: withPathsOf(run.files, lane.files, own), workflow: { ...lane.workflow, agents } };
  return withUnit(withLane(run, id, started), id, () => ({
    card,
    origin: withPathsOf(run.files, origin, own),
    expiredLocks: [],
  }));
}

function recordPreflight(run: RunState, id: string, { preflight, at }: EventOf<"preflight_recorded">): RunState {
  const { outcome, agent, checks } = preflight;
  const recorded = withUnit(run, id, ({ setback }) => ({
    preflight: { ...preflight, at },
    setback: outcome === "rejected" ? { kind: "rejected", message: checks.at(-1)?.detail ?? "" } : setback,
  }));
  if (outcome !== "ready" && outcome !== "rejected") return recorded;
  const next = start(recorded, id, agent);
  return withLane(next, id, withVisit(laneOf(next, id), { outcome }));
}

function recordProgress(unit: Unit, { progress }: EventOf<"progress_reported">): Partial<Unit> {
  return {
    reached: [...new Set([...unit.reached, ...(progress.milestones ?? [])])],
    decisions: [...unit.decisions, ...(progress.decisions ?? [])].slice(-KEPT_DECISIONS),
    nextStep: progress.next_step ?? unit.nextStep,
  };
}

function recordCheck(unit: Unit, { check }: EventOf<"unit_checked">): Partial<Unit> {
  const checks = { ...unit.checks, [check.stage]: check };
  if (check.passed) return { checks };
  const isReconciling = unit.isReconciling || check.stage === "integration";
  return { checks, isReconciling, setback: { kind: "check", check }, failures: unit.failures + 1 };
}

function withConflicts(run: RunState, id: string, change: (open: ConflictRecord) => Partial<ConflictRecord>): RunState {
  const conflicts = swarmOf(run).conflicts.map((each) =>
    each.unit === id && !each.settled ? { ...each, ...change(each) } : each,
  );
  return withSwarm(run, { conflicts });
}

function recordConflicts(run: RunState, id: string, event: EventOf<"conflicts_found">): RunState {
  const { at, policy, lost } = event;
  const isDecided = policy === "first_writer_wins";
  const resolution = isDecided ? { by: "engine", text: "What had landed first was kept." } : null;
  const found = event.conflicts.map((each) => ({ ...each, unit: id, at, policy, resolution, settled: false }));
  return withUnit(withSwarm(run, { conflicts: [...swarmOf(run).conflicts, ...found] }), id, (unit) => ({
    setback: { kind: "conflict", conflicts: found, lost },
    agreed: unit.spec.publishes ?? [],
    isReconciling: unit.isReconciling || !isDecided,
  }));
}

/** What an agent has handed in, as one text. */
export function wordsOf({ tool, input }: Submission): string {
  if (tool === "submit_verdict") return input.claims.map(({ evidence }) => evidence).join("\n");
  if (tool !== "submit_review") return "summary" in input ? input.summary : "";
  const issues = input.issues.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return [...issues, ...input.suggestions].join("\n");
}

function recordSubmission(run: RunState, id: string, submission: Submission): RunState {
  const lane = laneOf(run, id);
  const by = currentAgent(lane).name;
  const next = withConflicts(run, id, ({ resolution }) => ({
    resolution: resolution ?? { by, text: wordsOf(submission) },
  }));
  if (submission.tool !== "submit_work") return next;
  // The advice has been acted on, and must not be given again for another setback.
  return withUnit(withLane(next, id, { ...lane, review: null }), id, ({ work }) => ({
    work: by === workerOf(lane) ? submission.input : work,
    setback: null,
    nextStep: null,
  }));
}

function recordFailure(run: RunState, id: string, message: string): RunState {
  // An adviser's failure leaves the unit where it was.
  if (currentAgent(laneOf(run, id)).submit !== "submit_work") return run;
  return withUnit(run, id, ({ failures, setback }) => ({
    failures: failures + 1,
    // The markers of a conflict are still in the files, and whoever comes next must know of them.
    setback: setback?.kind === "conflict" ? setback : { kind: "agent", message },
  }));
}

function land(run: RunState, id: string): RunState {
  const lane = laneOf(run, id);
  return withUnit(
    withConflicts(run, id, () => ({ settled: true })),
    id,
    (unit) => ({
      landed: new Map(changesOf(unit, lane).map((step) => [step.path, step])),
      origin: lane.files,
      agreed: unit.spec.publishes ?? [],
      isReconciling: false,
    }),
  );
}

/** What an event of a lane means for its unit and the swarm. The lane's own state has had it already. */
export function reduceUnit(run: RunState, id: string, event: RunEvent): RunState {
  switch (event.type) {
    case "preflight_recorded":
      return recordPreflight(run, id, event);
    case "unit_reopened":
      return reopenUnit(run, id, { kind: "interface" });
    case "unit_replanned":
      return replan(run, id);
    case "progress_reported":
      return withUnit(run, id, (unit) => recordProgress(unit, event));
    case "interface_published":
      return withUnit(run, id, ({ spec }) => {
        const kept = spec.publishes?.filter(({ name }) => name !== event.published.name) ?? [];
        return { spec: { ...spec, publishes: [...kept, event.published] } };
      });
    case "unit_checked":
      return withUnit(run, id, (unit) => recordCheck(unit, event));
    case "unit_synced":
      return withUnit(run, id, () => ({ origin: run.files }));
    case "unit_landed":
      return land(run, id);
    case "conflicts_found":
      return recordConflicts(run, id, event);
    case "attempt_failed":
      return recordFailure(run, id, event.message);
    case "trigger_fired": {
      const { on, action } = event.firing;
      const isCutOff = on === "timeout" && (action === "retry" || action === "escalate");
      return isCutOff ? recordFailure(run, id, "It ran out of time.") : run;
    }
    case "locks_expired":
      return withUnit(run, id, ({ expiredLocks }) => ({ expiredLocks: [...expiredLocks, ...event.locks] }));
    case "mail_sent":
      return recordMail(run, event);
    case "answer_missed":
      return missAnswer(run, id, event);
    case "input_added":
      return event.reason === "mail" ? withUnit(run, id, () => ({ heardMail: event.heard ?? 0 })) : run;
    case "step_entered":
    case "message_sent":
      return withUnit(run, id, () => ({ awaits: null }));
    case "tool_ended":
      return event.submission ? recordSubmission(run, id, event.submission) : run;
    default:
      return run;
  }
}
