import { type EventBody, SENIOR } from "../../protocol/index.ts";
import type { Effect, Move } from "../effects.ts";
import { type RunState, required, type Visit } from "../state.ts";
import { dueAgain, dueNotice } from "./interfaces.ts";
import { canAnswer, isQuestion } from "./mail.ts";
import { planFaults } from "./plan.ts";
import { locksInTheWay, preflightOf } from "./preflight.ts";
import { wordsOf } from "./reduce-unit.ts";
import {
  currentUnit,
  isActive,
  isFinished,
  landingQueue,
  runOf,
  type Setback,
  type Swarm,
  standingUnits,
  swarmOf,
  teamOf,
  unitOf,
} from "./state.ts";

const ANSWER_MS = 5 * 60_000;

function seniorMove({ consultation, lanes, mail }: Swarm): EventBody | null {
  if (!consultation || consultation.isAnswered) {
    const due = mail.find(
      (each) => each.to === SENIOR && isQuestion(each) && each.id > (consultation?.question.id ?? 0),
    );
    return due ? { type: "consultation_opened", mailId: due.id } : null;
  }
  const lane = lanes.get(consultation.lane);
  if (!lane || !isFinished(lane)) return null;
  const { from, id } = consultation.question;
  const text = lane.review ? wordsOf({ tool: "submit_review", input: lane.review }) : "";
  return {
    type: "mail_sent",
    mail: { from: SENIOR, to: from, recipients: [from], type: "response", text, replyTo: id },
  };
}

function entryEvent(run: RunState, { from }: Visit): EventBody {
  const { swarm, plan } = run;
  const isSame = swarm !== null && swarm.plan === plan;
  // After a rewind, or in a fork, no unit stands behind the files that a review has found fault with.
  if (isSame ? swarm.isRetired : from?.outcome === "rejected") return { type: "action_ended", outcome: "unassigned" };
  const isSound = isSame || (plan !== null && planFaults(run, plan).length === 0);
  return isSound ? { type: "swarm_opened" } : { type: "action_ended", outcome: "invalid" };
}

/** The run's own move in an `each` step. */
export function eachMove(run: RunState, visit: Visit): Move {
  const { swarm } = run;
  if (swarm?.visitId !== visit.id) return { event: entryEvent(run, visit) };
  const event = dueNotice(swarm) ?? dueAgain(swarm) ?? seniorMove(swarm);
  if (event) return { event };
  if (![...swarm.units.keys()].every((id) => isFinished(swarm.lanes.get(id)))) return null;
  return { event: { type: "action_ended", outcome: swarm.hasWork ? "done" : "unassigned" } };
}

export function preflightMove(lane: RunState): Move {
  const preflight = preflightOf(lane);
  const last = currentUnit(lane).preflight;
  const isWaitingOn = preflight.outcome !== "ready" && preflight.outcome !== "rejected";
  const isKnown = last?.outcome === preflight.outcome && last.checks.at(-1)?.detail === preflight.checks.at(-1)?.detail;
  return isWaitingOn && isKnown ? null : { event: { type: "preflight_recorded", preflight } };
}

/** The plan was sound when it was handed in, but another lane's may have come between. */
export function replanMove(lane: RunState): Move {
  const isSound = planFaults(lane, required(lane.plan, "plan")).length === 0;
  return { event: isSound ? { type: "unit_replanned" } : { type: "action_ended", outcome: "invalid" } };
}

/** One landing goes on at a time, so that what was checked is what lands. A person's edit starts the landing afresh. */
export function integrateMove(lane: RunState, visit: Visit): Move {
  if (landingQueue(swarmOf(lane))[0] !== lane.lane?.id) return null;
  return { effect: { kind: "act", id: `action:${visit.id}:${runOf(lane).checkpoint}`, action: "integrate" } };
}

/** What holds an agent back from its next model call while a question of its own is open. */
export function awaitingMove(lane: RunState): Move {
  const question = unitOf(lane)?.awaits;
  if (!question) return null;
  const event: EventBody = { type: "answer_missed" };
  if (!canAnswer(swarmOf(lane), question.to)) return { event };
  return { effect: { kind: "timer", id: `answer:${question.id}`, at: question.at + ANSWER_MS, event } };
}

export function lockTimer(lane: RunState): Effect | null {
  const holder = unitOf(lane);
  if (!holder?.spec.locks || !isActive(lane)) return null;
  const swarm = swarmOf(lane);
  const [first] = standingUnits(swarm)
    .flatMap(({ preflight, spec }) => {
      if (preflight?.outcome !== "waiting") return [];
      // The time for which the task stood still does not count.
      const since = Math.max(preflight.at, swarm.lanes.get(spec.id)?.visit?.since ?? 0);
      return { since, locks: locksInTheWay(holder, spec) };
    })
    .filter(({ locks }) => locks.length > 0)
    .sort((a, b) => a.since - b.since);
  if (!first) return null;
  const { since, locks } = first;
  const at = since + teamOf(lane).lock_seconds * 1000;
  return { kind: "timer", id: `locks:${at}:${locks.join()}`, at, event: { type: "locks_expired", locks } };
}

function describe(setback: Setback | null): string {
  if (setback?.kind === "check") return setback.check.faults.join(" ");
  if (setback?.kind === "conflict") return setback.conflicts.map(({ detail }) => detail).join(" ");
  return setback && "message" in setback ? setback.message : "";
}

export function helpQuestion(lane: RunState): string {
  const { spec, setback } = currentUnit(lane);
  return `The agents can't finish the unit ${spec.id} (${spec.title}). ${describe(setback)}\n\nHow should they go on?`;
}
