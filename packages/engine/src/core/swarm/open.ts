import type { EventOf, LaneFile, Review } from "../../protocol/index.ts";
import { pathsBetween, withPathsOf } from "../checkpoints.ts";
import { reopen } from "../interruption.ts";
import { type RunState, required, startState, withEntry } from "../state.ts";
import { owns } from "./ownership.ts";
import { rewired, specsOf, successorsOf } from "./plan.ts";
import {
  currentUnit,
  isFinished,
  laneOf,
  type Setback,
  standingUnits,
  swarmOf,
  type Unit,
  type UnitSpec,
  withLane,
  withSwarm,
  withUnit,
  workerOf,
} from "./state.ts";

const NO_FILES = new Map();

function laneFile({ workflow }: RunState): LaneFile {
  return required(workflow.lane, "lane");
}

function newLane(run: RunState, start: string): RunState {
  const { id, name, owner, options, model, belonging, images, seq, updatedAt: at } = run;
  const { steps, on_message } = laneFile(run);
  const workflow = { ...run.workflow, start, steps, on_message };
  const { messages, heard, hearers, answers, isModelChanged } = run;
  return {
    ...startState({ type: "run_started", id, name, owner, options, workflow, model, belonging, images, seq, at }),
    ...{ messages, heard, hearers, answers, isModelChanged },
  };
}

/** To the lane's agents, the plan is their unit. */
function planFor(run: RunState, spec: UnitSpec): RunState["plan"] {
  return { ...swarmOf(run).plan, steps: [spec], filesAffected: spec.files };
}

function addUnit(run: RunState, spec: UnitSpec): RunState {
  const unit: Unit = {
    spec,
    card: null,
    preflight: null,
    origin: NO_FILES,
    landed: new Map(),
    agreed: spec.publishes ?? [],
    reached: [],
    decisions: [],
    nextStep: null,
    work: null,
    checks: {},
    setback: null,
    guidance: null,
    failures: 0,
    heardMail: swarmOf(run).mail.length,
    awaits: null,
    expiredLocks: [],
    isReconciling: false,
    isSplit: false,
  };
  const lane = { ...newLane(run, laneFile(run).start), plan: planFor(run, spec) };
  return withLane(withSwarm(run, { units: withEntry(swarmOf(run).units, spec.id, unit) }), spec.id, lane);
}

export function reopenUnit(run: RunState, id: string, setback: Setback, review: Review | null = null): RunState {
  const lane = { ...reopen(laneOf(run, id)), visit: null, review };
  return withUnit(withLane(run, id, lane), id, () => ({ setback, failures: 0 }));
}

/** Each issue goes to the unit that owns its file, or else changed it last. The rest go along with the first. */
function sendBack(run: RunState, review: Review): RunState {
  const swarm = swarmOf(run);
  const finished = standingUnits(swarm).filter(({ spec }) => isFinished(swarm.lanes.get(spec.id)));
  const answerable = review.issues.map(
    ({ path }) => finished.find((unit) => owns(unit, path)) ?? finished.findLast(({ landed }) => landed.has(path)),
  );
  const units = [...new Set(answerable.filter((unit) => unit !== undefined))];
  return units.reduce((next, unit) => {
    const issues = review.issues.filter((_, place) => (answerable[place] ?? units[0]) === unit);
    return reopenUnit(next, unit.spec.id, { kind: "review" }, { ...review, issues });
  }, run);
}

/** With the same plan as before, the finished swarm goes on with what a review has sent back. */
export function openSwarm(run: RunState): RunState {
  const [plan, visit] = [required(run.plan, "plan"), required(run.visit, "visit")];
  if (run.swarm?.plan !== plan) {
    const specs = specsOf(plan, run.options);
    const published = specs.flatMap(({ publishes = [] }) => publishes);
    const announced = new Map(published.map(({ name, signature }) => [name, signature]));
    const empty = { units: new Map(), lanes: new Map(), mail: [], conflicts: [], consultation: null, isRetired: false };
    return specs.reduce(addUnit, { ...run, swarm: { ...empty, plan, announced, visitId: visit.id, hasWork: true } });
  }
  const next = run.review && visit.from?.outcome === "rejected" ? sendBack(run, run.review) : run;
  const { consultation } = run.swarm;
  return withSwarm(next, {
    visitId: visit.id,
    hasWork: next !== run,
    // Whoever asked has finished without the answer.
    consultation: consultation && { ...consultation, isAnswered: true },
  });
}

export function openConsultation(run: RunState, { mailId }: EventOf<"consultation_opened">): RunState {
  const { mail, lanes } = swarmOf(run);
  const question = required(
    mail.find(({ id }) => id === mailId),
    "such question",
  );
  // No unit's id holds a colon.
  const id = `${question.to}:${mailId}`;
  const lane = newLane(run, required(laneFile(run).on_query, "senior"));
  const opened = withLane(run, id, { ...lane, plan: run.plan, files: lanes.get(question.from)?.files ?? run.files });
  return withSwarm(opened, { consultation: { lane: id, question, isAnswered: false } });
}

/** Each file that the unit had changed goes on with the part that owns it, or else with the first. */
function split(run: RunState, lane: RunState, parts: UnitSpec[]): RunState {
  const { spec, origin, decisions, isReconciling, setback, agreed } = currentUnit(lane);
  const { messages, heard, hearers, answers, review } = lane;
  const guidance = lane.plan?.summary ?? null;
  let next = parts.reduce(addUnit, run);
  const heirs = parts.map(({ id }) => currentUnit(laneOf(next, id)));
  const changed = pathsBetween(origin, lane.files);
  for (const heir of heirs) {
    const { id, publishes = [] } = heir.spec;
    const paths = changed.filter((path) => (heirs.find((unit) => owns(unit, path)) ?? heirs[0]) === heir);
    const files = withPathsOf(origin, lane.files, paths);
    next = withLane(next, id, { ...laneOf(next, id), files, messages, heard, hearers, answers, review });
    next = withUnit(next, id, () => ({
      ...{ origin, decisions, isReconciling, guidance },
      setback: setback?.kind === "rejected" ? null : setback,
      agreed: publishes.map((own) => agreed.find(({ name }) => name === own.name) ?? own),
    }));
  }
  for (const id of swarmOf(next).units.keys())
    next = withUnit(next, id, (unit) => ({ spec: rewired(unit.spec, spec.id, parts) }));
  return withUnit(next, spec.id, () => ({ isSplit: true, origin: lane.files }));
}

export function replan(run: RunState, id: string): RunState {
  const lane = laneOf(run, id);
  const plan = required(lane.plan, "plan");
  const successors = successorsOf(currentUnit(lane).spec, plan);
  const [spec] = successors;
  const endingIn = (outcome: string, state: RunState): RunState =>
    withLane(run, id, { ...state, visit: { ...required(lane.visit, "visit"), outcome } });
  if (!spec || successors.length > 1) return split(endingIn("split", lane), lane, successors);
  // A fresh agent takes over, since a conversation keeps its model and its first brief.
  const conversations = withEntry(lane.conversations, workerOf(lane), null);
  const revised = endingIn("revised", { ...lane, conversations, plan: planFor(run, spec) });
  return withUnit(revised, id, () => ({ spec, guidance: plan.summary }));
}
