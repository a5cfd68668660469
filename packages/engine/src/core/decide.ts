import {
  type ActionName,
  type Ask,
  type CheckResult,
  type EventBody,
  SKILL_FILE,
  type Wait,
} from "../protocol/index.ts";
import { agentMove } from "./agent-move.ts";
import type { Effect, Move } from "./effects.ts";
import { failure } from "./failure.ts";
import { duePoint, isHooked } from "./hooks.ts";
import { isBetweenTurns, nextTurn } from "./loop/moves.ts";
import { hunkSeconds, isProvingAgain } from "./proof-state.ts";
import { hasUnheardMessages, type RunState, stepNamed, type Visit, wasStopped } from "./state.ts";
import { enter, leave, take } from "./steps.ts";
import { eachMove, helpQuestion, integrateMove, lockTimer, preflightMove, replanMove } from "./swarm/moves.ts";
import { isSwarming, laneOf, swarmOf } from "./swarm/state.ts";
import { timeoutTimer } from "./triggers.ts";

const SETUP_OUTPUT_CHARACTERS = 1500;

function setupFailure({ command, exitCode, timedOut, output }: CheckResult): EventBody {
  const how = timedOut ? "timed out" : `failed with exit code ${exitCode}`;
  return failure(
    "setup_failed",
    `The setup command \`${command}\` ${how} on the base commit, so nothing can be proved. Resume the task with a corrected setup command, or with an empty one to go on without. Its output ended:\n${output.slice(-SETUP_OUTPUT_CHARACTERS)}`,
  );
}

/** A queued message waits for the end of a step that comes after the planning, and each gets a turn of its own. */
function dueMessage(state: RunState, visit: Visit): EventBody | null {
  const step = stepNamed(state, visit.step);
  const isPlanning = "ask" in step ? step.ask === "plan" : step.status === "planning";
  const [first] = state.queued;
  return first && !isPlanning && !hasUnheardMessages(state) ? { type: "message_sent", ...first } : null;
}

function firstStep(state: RunState): EventBody {
  const { start, on_message } = state.workflow;
  const isUnderWay = state.skill ? state.files.has(SKILL_FILE) : state.fork?.isUnderWay;
  if (isUnderWay) return enter(state, on_message);
  const step = stepNamed(state, start);
  const isPlanned =
    state.plan !== null && "agent" in step && state.workflow.agents[step.agent]?.submit === "submit_plan";
  return isPlanned ? take(state, { step: start, outcome: "planned" }, null) : enter(state, start);
}

function actionMove(state: RunState, visit: Visit, action: ActionName): Move {
  if (action === "preflight") return preflightMove(state);
  if (action === "replan") return replanMove(state);
  if (needsBaseline(state)) return null;
  if (action === "integrate") return integrateMove(state, visit);
  // An action works on the files as they were when it began, so a person's edit starts it afresh.
  return { effect: { kind: "act", id: `action:${visit.id}:${state.edits.length}`, action } };
}

function waitAt(state: RunState, ask: Ask): Wait {
  if (ask === "decisions") return { kind: "plan", form: ask };
  if (ask === "answers") {
    const question = `Answer the questions on the skill ${state.skill?.about.name}: on the task's page, or with \`proofloop skill resume ${state.name}\`.`;
    return { kind: "question", question, form: ask };
  }
  if (ask === "help") return { kind: "question", question: helpQuestion(state) };
  const gates = state.errand?.gates ?? [];
  return ask === "review" && gates.length > 0 ? { kind: ask, gates } : { kind: ask };
}

function workflowMove(state: RunState): Move {
  const { visit } = state;
  if (state.ended) return null;
  if (state.hooks.failing) return { event: { type: "run_failed", error: state.hooks.failing } };
  if (!state.prepared) return { effect: { kind: "prepare", id: "prepare" } };
  if (state.baseline?.failedSetup) return { event: setupFailure(state.baseline.failedSetup) };
  if (state.wait && state.wait.unit === undefined) return null;
  const point = duePoint(state);
  if (point) return { effect: { kind: "hooks", id: `${point}:${state.edits.length}`, point } };
  if (!visit) return { event: firstStep(state) };

  const [call] = visit.calls;
  // It may have half happened, or no longer be wanted, so only the model can judge whether to run it again.
  if (call && wasStopped(call)) return { effect: { kind: "report_stopped", id: `stopped:${call.id}` } };
  if (call)
    return { effect: { kind: "run_tool", id: `tool:${call.id}:${call.answer ? "answered" : (call.hooks ?? "new")}` } };
  const step = stepNamed(state, visit.step);
  if ("team" in step && isBetweenTurns(visit)) return { event: dueMessage(state, visit) ?? nextTurn(state, visit) };
  if (visit.outcome !== null)
    return { event: dueMessage(state, visit) ?? leave(state, { step: visit.step, outcome: visit.outcome }) };

  if ("agent" in step) return agentMove(state, visit);
  if ("each" in step) return eachMove(state, visit);
  if ("action" in step) return actionMove(state, visit, step.action);
  return { event: { type: "wait_opened", wait: waitAt(state, step.ask) } };
}

/** An ending that has hooks is left to their effect, which appends it. So it has them once, and they can't loop. */
function nextMove(state: RunState): Move {
  const move = workflowMove(state);
  const event = eventOf(move);
  if (event?.type === "run_completed" && isHooked(state, "task:complete"))
    return { effect: { kind: "hooks", id: `task:complete:${state.visit?.id}`, point: "task:complete" } };
  if (event?.type === "run_failed" && isHooked(state, "task:error"))
    return { effect: { kind: "hooks", id: `task:error:${event.error.code}`, point: "task:error", error: event.error } };
  return move;
}

function needsBaseline({ ended, prepared, baseline }: RunState): boolean {
  return (
    !ended &&
    !baseline &&
    prepared !== null &&
    (prepared.settings.checks.length > 0 || prepared.settings.setup !== null)
  );
}

/** What goes on beside the workflow's own steps. */
function sideEffect(state: RunState): Effect | null {
  if (needsBaseline(state)) return { kind: "baseline", id: `baseline:${JSON.stringify(state.prepared?.settings)}` };
  if (isProvingAgain(state)) return { kind: "prove_again", id: `proof:${state.checkpoint}` };
  if (hunkSeconds(state) === 0) return null;
  return { kind: "try_hunks", id: `hunks:${state.checkpoint}:${state.hunksRequest?.id}` };
}

function lanesAtWork(run: RunState): [id: string, lane: RunState][] {
  if (!isSwarming(run) || run.ended || run.hooks.failing || run.baseline?.failedSetup) return [];
  return [...swarmOf(run).lanes].flatMap(([id, { ended }]) => (ended ? [] : [[id, laneOf(run, id)]]));
}

function eventOf(move: Move): EventBody | null {
  return move && "event" in move ? move.event : null;
}

/** The event that must follow, if the state alone says so. It is appended with the event that led to it. */
export function consequence(run: RunState): EventBody | null {
  const own = eventOf(nextMove(run));
  if (own) return own;
  for (const [lane, state] of lanesAtWork(run)) {
    const event = eventOf(workflowMove(state));
    // What a lane has no route for is the whole run's trouble.
    if (event) return event.type === "run_failed" ? { type: "run_failing", error: event.error } : { ...event, lane };
  }
  return null;
}

function effectsOf(state: RunState): Effect[] {
  const move = nextMove(state);
  const beside = state.hooks.failing ? [] : [state.lane ? lockTimer(state) : sideEffect(state), timeoutTimer(state)];
  return [move && "effect" in move ? move.effect : null, ...beside].filter((effect) => effect !== null);
}

/** The log, the lease and its loop each ask about the same state, and with ten lanes the answer is not cheap. */
const decided = new WeakMap<RunState, readonly Effect[]>();

/** Every effect that should be under way. None means that the run needs no worker. */
export function decide(run: RunState): readonly Effect[] {
  const known = decided.get(run);
  if (known) return known;
  const inLanes = lanesAtWork(run).flatMap(([lane, state]) =>
    effectsOf(state).map((effect) => ({ ...effect, lane, id: `${lane}/${effect.id}` })),
  );
  const effects = [...effectsOf(run), ...inLanes];
  decided.set(run, effects);
  return effects;
}
