import { type EventBody, type InputReason, modelName, type TaskProblemCode } from "../protocol/index.ts";
import { allowance, shouldWrapUp } from "./budget.ts";
import type { Move } from "./effects.ts";
import { failure } from "./failure.ts";
import { REPEATS_BEFORE_STUCK, REPLIES_WITHOUT_CALL_BEFORE_STUCK } from "./repetition.ts";
import { dueDrop } from "./screenshots.ts";
import {
  currentAgent,
  currentConversation,
  currentModel,
  hasUnheardMessages,
  type RunState,
  stepNamed,
  type Visit,
} from "./state.ts";
import { leave, messageStep } from "./steps.ts";
import { isListening, unheardMail } from "./swarm/mail.ts";
import { awaitingMove } from "./swarm/moves.ts";
import { swarmOf, unitOf, workerOf } from "./swarm/state.ts";
import { crowding, currentWindow } from "./window.ts";

const TRY_AGAIN = "Send it a message with a hint, or resume the task to let it try again.";

/** In a lane or a team, an agent that gets nowhere costs one attempt. Elsewhere it takes the person. */
function agentFailure(state: RunState, code: TaskProblemCode, cause: string, fix: string): EventBody {
  return state.lane || state.visit?.member
    ? { type: "attempt_failed", message: cause }
    : failure(code, `${cause} ${fix}`);
}

function deadEnd(state: RunState, visit: Visit): EventBody | null {
  const { name } = currentAgent(state);
  if (visit.fault === "refused") {
    const fix = "Reword the task in a message, or resume with another model.";
    return agentFailure(state, "provider_error", "The model refused to go on.", fix);
  }
  if (visit.repliesWithoutCall >= REPLIES_WITHOUT_CALL_BEFORE_STUCK) {
    const cause = visit.fault === "cut_off" ? "were cut off at the output limit" : "called no tool";
    return agentFailure(state, "stuck", `The ${name}'s last ${visit.repliesWithoutCall} replies ${cause}.`, TRY_AGAIN);
  }
  // One reply can hold many calls, so an agent that has not had its nudge yet gets that first.
  if (visit.repeats >= REPEATS_BEFORE_STUCK && visit.fault !== "repeating")
    return agentFailure(state, "stuck", `The ${name} keeps repeating the same calls without progress.`, TRY_AGAIN);
  return null;
}

function tooLarge(state: RunState): EventBody {
  return agentFailure(
    state,
    "provider_error",
    `The task, its plan and your messages are too long by themselves for ${modelName(currentModel(state).ref)}, which takes about ${currentWindow(state)} tokens.`,
    "Resume the task with a model that has a larger window, or start a shorter one.",
  );
}

function inputOwed(state: RunState, visit: Visit): Exclude<InputReason, "brief"> | null {
  if (visit.fault !== null && visit.fault !== "refused") return visit.fault;
  const { heard, editsHeard } = currentConversation(state);
  if (editsHeard < state.edits.length) return "edits";
  if (heard < state.messages.length) return "message";
  const unit = unitOf(state);
  const getsMail = isListening(state) || currentAgent(state).name === workerOf(state);
  if (unit && getsMail && unheardMail(swarmOf(state), unit).length > 0) return "mail";
  return shouldWrapUp(state, visit) ? "wrap_up" : null;
}

function requestMove(state: RunState, visit: Visit): Move {
  const crowded = crowding(state);
  if (crowded === "hopeless") return { event: tooLarge(state) };
  const drop = dueDrop(currentConversation(state), { isOutgrown: crowded === "outgrown" });
  if (drop) return { event: drop };
  if (crowded === "outgrown") return { effect: { kind: "summarise", id: `summary:${currentConversation(state).id}` } };
  const allowed = allowance(state, visit);
  if (!allowed) return null;
  if (!("exceeded" in allowed)) return { event: { type: "reply_requested", maxOutputTokens: allowed.maxOutputTokens } };
  if (allowed.of === "task") return { event: failure("budget_exceeded", allowed.exceeded) };
  const fix = "Resume the task to give it as many again.";
  return { event: agentFailure(state, "budget_exceeded", allowed.exceeded, fix) };
}

/** The next move in an agent's step, once its tool calls have ended. */
export function agentMove(state: RunState, visit: Visit): Move {
  if (visit.request) return { effect: { kind: "call_model", id: `reply:${visit.request.id}` } };
  const takesMessages = state.lane !== null || messageStep(state, stepNamed(state, visit.step)) === visit.step;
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
  if (!reason) return awaitingMove(state) ?? requestMove(state, visit);
  const id = `tell:${visit.id}:${currentConversation(state).entries.length}:${reason}`;
  return { effect: { kind: "tell", id, reason } };
}
