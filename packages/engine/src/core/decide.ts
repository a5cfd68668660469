import { type ActionName, type CheckResult, type EventBody, type InputReason, modelName } from "../protocol/index.ts";
import { allowance, shouldWrapUp } from "./budget.ts";
import { failure } from "./failure.ts";
import { duePoint, type HookMoment, isHooked } from "./hooks.ts";
import { hunkSeconds, isProvingAgain } from "./proof-state.ts";
import { REPEATS_BEFORE_STUCK, REPLIES_WITHOUT_CALL_BEFORE_STUCK } from "./repetition.ts";
import { enter, leave, messageStep } from "./routing.ts";
import {
  currentAgent,
  currentConversation,
  currentModel,
  hasUnheardMessages,
  type RunState,
  stepNamed,
  type Visit,
  wasStopped,
} from "./state.ts";
import { crowding, currentWindow } from "./window.ts";

/** Work that needs the world. It keeps its id for as long as it is wanted, and is stopped once it is not. */
export type Effect = { id: string } & (
  | { kind: "prepare" | "baseline" | "brief" | "call_model" | "run_tool" | "report_stopped" | "summarise" }
  | { kind: "prove_again" | "try_hunks" }
  | { kind: "tell"; reason: Exclude<InputReason, "brief"> }
  | { kind: "act"; action: ActionName }
  | ({ kind: "hooks" } & HookMoment)
);

/** What comes next: an event that follows from the state alone, an effect, or nothing until someone answers. */
type Move = { event: EventBody } | { effect: Effect } | null;

const SETUP_OUTPUT_CHARACTERS = 1500;

function setupFailure({ command, exitCode, timedOut, output }: CheckResult): EventBody {
  const how = timedOut ? "timed out" : `failed with exit code ${exitCode}`;
  return failure(
    "setup_failed",
    `The setup command \`${command}\` ${how} on the base commit, so nothing can be proved. Resume the task with a corrected setup command, or with an empty one to go on without. Its output ended:\n${output.slice(-SETUP_OUTPUT_CHARACTERS)}`,
  );
}

function deadEnd(state: RunState, visit: Visit): EventBody | null {
  const { name } = currentAgent(state);
  const fix = "Send it a message with a hint, or resume the task to let it try again.";
  if (visit.fault === "refused") {
    return failure(
      "provider_error",
      "The model refused to go on. Reword the task in a message, or resume with another model.",
    );
  }
  if (visit.repliesWithoutCall >= REPLIES_WITHOUT_CALL_BEFORE_STUCK) {
    const cause = visit.fault === "cut_off" ? "were cut off at the output limit" : "called no tool";
    return failure("stuck", `The ${name}'s last ${visit.repliesWithoutCall} replies ${cause}. ${fix}`);
  }
  // One reply can hold many calls, so an agent that has not had its nudge yet gets that first.
  if (visit.repeats >= REPEATS_BEFORE_STUCK && visit.fault !== "repeating") {
    return failure("stuck", `The ${name} keeps repeating the same calls without progress. ${fix}`);
  }
  return null;
}

function tooLarge(state: RunState): EventBody {
  return failure(
    "provider_error",
    `The task, its plan and your messages are too long by themselves for ${modelName(currentModel(state).ref)}, which takes about ${currentWindow(state)} tokens. Resume the task with a model that has a larger window, or start a shorter one.`,
  );
}

function inputOwed(state: RunState, visit: Visit): Exclude<InputReason, "brief"> | null {
  if (visit.fault !== null && visit.fault !== "refused") return visit.fault;
  const { heard, editsHeard } = currentConversation(state);
  if (editsHeard < state.edits.length) return "edits";
  if (heard < state.messages.length) return "message";
  return shouldWrapUp(state, visit) ? "wrap_up" : null;
}

function agentMove(state: RunState, visit: Visit): Move {
  if (visit.request) return { effect: { kind: "call_model", id: `reply:${visit.request.id}` } };
  const takesMessages = messageStep(state, stepNamed(state, visit.step)) === visit.step;
  if (hasUnheardMessages(state) && !takesMessages)
    return { event: leave(state, { step: visit.step, outcome: "message" }) };
  if (!visit.briefed) {
    // A brief settles the conversation's model, so it starts afresh when a person chooses another.
    const id = `brief:${visit.id}:${state.consents.size}:${JSON.stringify(state.model)}`;
    return { effect: { kind: "brief", id } };
  }
  const stop = deadEnd(state, visit);
  if (stop) return { event: stop };
  const reason = inputOwed(state, visit);
  if (reason) {
    const id = `tell:${visit.id}:${currentConversation(state).entries.length}:${reason}`;
    return { effect: { kind: "tell", id, reason } };
  }
  const crowded = crowding(state);
  if (crowded === "hopeless") return { event: tooLarge(state) };
  if (crowded === "outgrown") return { effect: { kind: "summarise", id: `summary:${currentConversation(state).id}` } };
  const allowed = allowance(state, visit);
  if ("exceeded" in allowed) return { event: failure("budget_exceeded", allowed.exceeded) };
  return { event: { type: "reply_requested", maxOutputTokens: allowed.maxOutputTokens } };
}

/** A queued message waits for the end of a step that comes after the planning, and each gets a turn of its own. */
function dueMessage(state: RunState, visit: Visit): EventBody | null {
  const step = stepNamed(state, visit.step);
  const isPlanning = "ask" in step ? step.ask === "plan" : step.status === "planning";
  const [first] = state.queued;
  return first && !isPlanning && !hasUnheardMessages(state) ? { type: "message_sent", ...first } : null;
}

function workflowMove(state: RunState): Move {
  const { visit } = state;
  if (state.ended) return null;
  if (state.hooks.failing) return { event: { type: "run_failed", error: state.hooks.failing } };
  if (!state.prepared) return { effect: { kind: "prepare", id: "prepare" } };
  if (state.baseline?.failedSetup) return { event: setupFailure(state.baseline.failedSetup) };
  if (state.wait) return null;
  const point = duePoint(state);
  if (point) return { effect: { kind: "hooks", id: `${point}:${state.edits.length}`, point } };
  if (!visit) return { event: enter(state, state.workflow[state.fork?.isUnderWay ? "on_message" : "start"]) };

  const [call] = visit.calls;
  // It may have half happened, or no longer be wanted, so only the model can judge whether to run it again.
  if (call && wasStopped(call)) return { effect: { kind: "report_stopped", id: `stopped:${call.id}` } };
  if (call)
    return { effect: { kind: "run_tool", id: `tool:${call.id}:${call.answer ? "answered" : (call.hooks ?? "new")}` } };
  if (visit.outcome !== null)
    return { event: dueMessage(state, visit) ?? leave(state, { step: visit.step, outcome: visit.outcome }) };

  const step = stepNamed(state, visit.step);
  if ("agent" in step) return agentMove(state, visit);
  if ("ask" in step) return { event: { type: "wait_opened", wait: { kind: step.ask } } };
  if (needsBaseline(state)) return null;
  // An action works on the files as they were when it began, so a person's edit starts it afresh.
  return { effect: { kind: "act", id: `action:${visit.id}:${state.edits.length}`, action: step.action } };
}

/** An ending that has hooks is left to their effect, which appends it. So it has them once, and they can't loop. */
function nextMove(state: RunState): Move {
  const move = workflowMove(state);
  const event = move && "event" in move ? move.event : null;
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

/** The event that must follow, if the state alone says so. It is appended with the event that led to it. */
export function consequence(state: RunState): EventBody | null {
  const move = nextMove(state);
  return move && "event" in move ? move.event : null;
}

/** What goes on beside the workflow's own steps. */
function sideEffect(state: RunState): Effect | null {
  if (state.hooks.failing) return null;
  if (needsBaseline(state)) return { kind: "baseline", id: `baseline:${JSON.stringify(state.prepared?.settings)}` };
  if (isProvingAgain(state)) return { kind: "prove_again", id: `proof:${state.checkpoint}` };
  if (hunkSeconds(state) === 0) return null;
  return { kind: "try_hunks", id: `hunks:${state.checkpoint}:${state.hunksRequest?.id}` };
}

/** Every effect that should be under way. None means that the run needs no worker. */
export function decide(state: RunState): Effect[] {
  const move = nextMove(state);
  return [move && "effect" in move ? move.effect : null, sideEffect(state)].filter((effect) => effect !== null);
}
