import type { AgentInterface, AgentStatus, SwarmSummary, UnitStatus, UnitSummary } from "../../protocol/index.ts";
import { totalTokens } from "../budget.ts";
import { currentStep, type RunState, required } from "../state.ts";
import { changesOf, isActive, isFinished, type Swarm, standingUnits, type Unit } from "./state.ts";

function laneFor({ lanes }: Swarm, { spec }: Unit): RunState {
  return required(lanes.get(spec.id), "lane");
}

function standingOf(unit: Unit, lane: RunState): { status: UnitStatus; activity: string } {
  if (unit.isSplit) return { status: "split", activity: "Split into parts" };
  if (isFinished(lane)) return { status: "done", activity: "Merged" };
  if (lane.wait) return { status: "blocked", activity: "Waiting for you" };
  const isUnderWay = isActive({ ...lane, ended: null });
  if (lane.ended === "error" && isUnderWay) return { status: "failed", activity: "Cut off when the task failed" };
  if (lane.ended) return { status: "stopped", activity: isUnderWay ? "Stopped" : "Not started" };
  if (!isUnderWay) return { status: "queued", activity: unit.preflight?.checks.at(-1)?.detail ?? "" };
  const activity = unit.awaits ? `Waiting for an answer from ${unit.awaits.to}` : (currentStep(lane)?.label ?? "");
  return { status: "running", activity };
}

function milestonesOf({ spec, reached }: Unit, lane: RunState): AgentStatus["milestones"] {
  return (spec.milestones ?? []).map((each) => ({ ...each, done: isFinished(lane) || reached.includes(each.title) }));
}

/** The weights of the milestones that it has reached, of all its milestones' weights. */
function progressOf(unit: Unit, lane: RunState): number {
  if (isFinished(lane)) return 100;
  const milestones = milestonesOf(unit, lane).filter(({ weight }) => weight > 0);
  const all = milestones.reduce((sum, { weight }) => sum + weight, 0);
  return Math.round(milestones.reduce((sum, { weight, done }) => sum + (done ? (100 * weight) / all : 0), 0));
}

function unitSummary(swarm: Swarm, unit: Unit): UnitSummary {
  const lane = laneFor(swarm, unit);
  const { id, title, dependsOn } = unit.spec;
  return {
    id,
    title,
    ...standingOf(unit, lane),
    agent: unit.card?.name ?? null,
    dependsOn,
    progress: progressOf(unit, lane),
    attempt: unit.failures + 1,
    tokensUsed: totalTokens(lane.usage),
    cost: lane.cost,
  };
}

export function swarmSummary(swarm: Swarm): SwarmSummary {
  const units = [...swarm.units.values()].map((unit) => unitSummary(swarm, unit));
  const counted = units.filter(({ status }) => status !== "split");
  return { progress: Math.round(counted.reduce((sum, { progress }) => sum + progress, 0) / counted.length), units };
}

export function agentStatus(swarm: Swarm, unit: Unit): AgentStatus {
  const lane = laneFor(swarm, unit);
  return {
    ...unitSummary(swarm, unit),
    milestones: milestonesOf(unit, lane),
    decisions: unit.decisions,
    nextStep: unit.nextStep,
    filesChanged: changesOf(unit, lane).map(({ path }) => path),
    preflight: unit.preflight,
    checks: Object.values(unit.checks),
    summary: unit.work?.summary ?? null,
  };
}

export function agentInterface(swarm: Swarm, { spec }: Unit): AgentInterface {
  const { files, tables = [], endpoints = [], components = [], publishes = [], needs = [] } = spec;
  const offered = standingUnits(swarm).flatMap(({ spec: { id, publishes: theirs = [] } }) =>
    theirs.map((each) => ({ ...each, from: id })),
  );
  return {
    owns: { files, tables, endpoints, components },
    publishes,
    needs: offered.filter(({ name }) => needs.includes(name)),
  };
}
