import type {
  Card,
  Checkpoint,
  ConflictRecord,
  Plan,
  PlanStep,
  Preflight,
  SentMail,
  Step,
  Team,
  UnitCheck,
  UnitInterface,
  Work,
} from "../../protocol/index.ts";
import { sameVersion } from "../../protocol/index.ts";
import { type FileStep, stepsBetween } from "../checkpoints.ts";
import { currentStep, type RunState, required, withEntry } from "../state.ts";

export type UnitSpec = PlanStep & { id: string; dependsOn: string[] };

/** Why a unit is back with an agent. */
export type Setback =
  | { kind: "check"; check: UnitCheck }
  | { kind: "agent" | "rejected"; message: string }
  | { kind: "conflict"; conflicts: ConflictRecord[]; lost: string }
  | { kind: "review" | "interface" };

export interface Unit {
  spec: UnitSpec;
  card: Card | null;
  preflight: (Preflight & { at: number }) | null;
  /** What its lane's files were made from. All that differs from it is the unit's own, and has yet to land. */
  origin: Checkpoint;
  /** What it has put into the run's files, by path. */
  landed: ReadonlyMap<string, FileStep>;
  /** Its interfaces as the finished units know them. */
  agreed: UnitInterface[];
  /** The titles of the milestones that it has reached. */
  reached: string[];
  decisions: string[];
  nextStep: string | null;
  work: Work | null;
  checks: Partial<Record<UnitCheck["stage"], UnitCheck>>;
  setback: Setback | null;
  /** What the overseer said when it last revised it. */
  guidance: string | null;
  failures: number;
  /** How many of the swarm's messages its agent has been through. */
  heardMail: number;
  /** The question of its own that its agent is waiting to have answered. */
  awaits: SentMail | null;
  expiredLocks: string[];
  /** Set once it has clashed with finished units, whose files it may then change. */
  isReconciling: boolean;
  isSplit: boolean;
}

export interface Swarm {
  /** The plan that it was made from. */
  plan: Plan;
  /** The run's visit in which its lanes may work. */
  visitId: number;
  /** Whether any lane had work to do in that visit. */
  hasWork: boolean;
  /** Set once the person has rewound the run or cut the swarm short. Its lanes then never work again. */
  isRetired: boolean;
  /** By name, the signature that those who need an interface were last told of. */
  announced: ReadonlyMap<string, string>;
  units: ReadonlyMap<string, Unit>;
  /** One for each unit, under its id, and one for each question to the senior. Read one through `laneOf`. */
  lanes: ReadonlyMap<string, RunState>;
  mail: SentMail[];
  conflicts: ConflictRecord[];
  /** The latest question that the senior has taken up. */
  consultation: { lane: string; question: SentMail; isAnswered: boolean } | null;
}

/** The run that a lane belongs to, or the run itself. */
export function runOf(state: RunState): RunState {
  return state.lane?.run ?? state;
}

export function swarmOf(state: RunState): Swarm {
  return required(runOf(state).swarm, "swarm");
}

export function teamOf(state: RunState): Team {
  return required(state.prepared?.team, "team");
}

/** Null outside a unit's lane. */
export function unitOf({ lane }: RunState): Unit | null {
  return lane?.run.swarm?.units.get(lane.id) ?? null;
}

export function currentUnit(state: RunState): Unit {
  return required(unitOf(state), "unit");
}

/** The agent that does a lane's own work, as against advising on it. */
export function workerOf({ workflow }: RunState): string {
  const step = workflow.steps[workflow.on_message];
  return step && "agent" in step ? step.agent : "";
}

/** A lane as a run of its own, so that all which serves a run serves a lane. What lanes share comes from their run. */
export function laneOf(run: RunState, id: string): RunState {
  const { lanes, units } = swarmOf(run);
  const own = required(lanes.get(id), `lane "${id}"`);
  const { seq, updatedAt, prepared, baseline, model, windows, consents, faults, options } = run;
  const wish = units.get(id)?.spec.model;
  const routing = wish && { ...options.routing, agents: { [workerOf(own)]: wish, ...options.routing?.agents } };
  return {
    ...own,
    ...{ seq, updatedAt, prepared, baseline, model, windows, consents, faults },
    options: routing ? { ...options, routing } : options,
    lane: { id, run },
  };
}

/** Whether the run stands in the step in which its lanes work. */
export function isSwarming({ swarm, visit }: RunState): boolean {
  return swarm !== null && visit?.id === swarm.visitId && visit.outcome === null;
}

export function isFinished(lane: RunState | undefined): boolean {
  return lane?.ended === "complete";
}

function isAction(step: Step | null, action: string): boolean {
  return step !== null && "action" in step && step.action === action;
}

/** Whether a lane fills one of the team's places, and holds its unit's locks. */
export function isActive(lane: RunState | undefined): boolean {
  const step = lane && !lane.ended ? currentStep(lane) : null;
  if (!step || "ask" in step) return false;
  return !isAction(step, "preflight") || lane?.visit?.outcome !== null;
}

export function activeUnits({ units, lanes }: Swarm): Unit[] {
  return [...units.values()].filter(({ spec }) => isActive(lanes.get(spec.id)));
}

/** The lanes that are waiting to land, the longest first. */
export function landingQueue({ lanes }: Swarm): string[] {
  return [...lanes]
    .filter(([, lane]) => isAction(currentStep(lane), "integrate") && lane.visit?.outcome === null)
    .sort(([, a], [, b]) => (a.visit?.id ?? 0) - (b.visit?.id ?? 0))
    .map(([id]) => id);
}

/** Those that have not been replaced by their parts. */
export function standingUnits({ units }: Swarm): Unit[] {
  return [...units.values()].filter(({ isSplit }) => !isSplit);
}

/** All that a unit has changed, whether it has landed or not. */
export function changesOf(unit: Unit, { files }: RunState): FileStep[] {
  const all = new Map(unit.landed);
  for (const step of stepsBetween(unit.origin, files))
    all.set(step.path, { ...step, before: (unit.landed.get(step.path) ?? step).before });
  return [...all.values()].filter(({ before, after }) => !sameVersion(before, after));
}

export function withSwarm(run: RunState, change: Partial<Swarm>): RunState {
  return { ...run, swarm: { ...swarmOf(run), ...change } };
}

export function withLane(run: RunState, id: string, lane: RunState): RunState {
  return withSwarm(run, { lanes: withEntry(swarmOf(run).lanes, id, { ...lane, lane: null }) });
}

/** Changes nothing for a lane that has no unit. */
export function withUnit(run: RunState, id: string, change: (unit: Unit) => Partial<Unit>): RunState {
  const { units } = swarmOf(run);
  const unit = units.get(id);
  return unit ? withSwarm(run, { units: withEntry(units, id, { ...unit, ...change(unit) }) }) : run;
}
