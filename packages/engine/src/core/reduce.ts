import { type EventOf, type Result, type RunEvent, sameVersion } from "../protocol/index.ts";
import { totalTokens } from "./budget.ts";
import { addInput, dropReasoning, endCall, recordReply, startConversation, withCall } from "./reduce-agent.ts";
import {
  type Call,
  currentStep,
  type RunState,
  required,
  startState,
  type Visit,
  withEntry,
  withVisit,
} from "./state.ts";

const NO_STRIKES = { repliesWithoutCall: 0, repeats: 0 } satisfies Partial<Visit>;
const FULL_ALLOWANCE = { writtenTokens: 0, toldToWrapUp: false } satisfies Partial<Visit>;

function enterStep(state: RunState, { seq, at, step, counter }: EventOf<"step_entered">): RunState {
  const { visit, attempts } = state;
  return {
    ...state,
    attempts:
      counter === null || visit?.isWrittenOff
        ? attempts
        : withEntry(attempts, counter, (attempts.get(counter) ?? 0) + 1),
    visit: {
      id: seq,
      at,
      step,
      from: visit && { step: visit.step, outcome: visit.outcome ?? "message" },
      outcome: null,
      isWrittenOff: false,
      briefed: false,
      request: null,
      calls: [],
      fault: null,
      recentCalls: [],
      ...NO_STRIKES,
      ...FULL_ALLOWANCE,
    },
  };
}

/** Whatever was running has been stopped from outside. A model call is judged against the budget anew. */
function interrupt(state: RunState): RunState {
  const stopped = withVisit({ ...state, commands: new Map() }, { request: null });
  return state.visit?.calls[0]?.phase === "running" ? withCall(stopped, { phase: "interrupted" }) : stopped;
}

function end(state: RunState, ended: RunState["ended"]): RunState {
  return { ...interrupt(state), ended, endings: state.endings + 1, wait: null };
}

function reopen(state: RunState): RunState {
  const fault = state.visit?.fault === "refused" ? null : (state.visit?.fault ?? null);
  return withVisit(
    {
      ...state,
      ended: null,
      wait: null,
      attempts: new Map(),
      baseline: state.baseline?.failedSetup ? null : state.baseline,
    },
    { request: null, fault, isWrittenOff: Boolean(state.visit?.outcome), ...NO_STRIKES, ...FULL_ALLOWANCE },
  );
}

function resume(state: RunState, { corrections, model }: EventOf<"run_resumed">): RunState {
  const { setup, checks } = corrections;
  const cost = totalTokens(state.usage) === 0 && model.rates ? 0 : state.cost;
  // Another model or key has none of the conversations in its cache.
  const conversations = new Map([...state.conversations].map(([name, talk]) => [name, { ...talk, cachedAt: null }]));
  const next = { ...reopen(state), options: { ...state.options, ...corrections }, model, cost, conversations };
  if (!state.prepared || (setup === undefined && checks === undefined)) return next;
  const settings = {
    ...state.prepared.settings,
    ...(setup === undefined ? {} : { setup: setup.trim() || null }),
    ...(checks === undefined ? {} : { checks, source: "task" as const }),
  };
  // A proof under other commands says nothing about these.
  const proof = state.proof && { ...state.proof, checkpoint: "" };
  return { ...next, prepared: { ...state.prepared, settings }, baseline: null, proof };
}

/** Whoever stopped a task and now writes to it must be heard before it does what it was about to. */
function dropCalls(state: RunState): RunState {
  const calls = state.visit?.calls.map(
    (call): Call => (call.phase === "requested" ? { ...call, phase: "dropped" } : call),
  );
  return withVisit(state, { calls });
}

function receiveMessage(state: RunState, { text }: EventOf<"message_sent">): RunState {
  const step = currentStep(state);
  const received = withVisit({ ...state, messages: [...state.messages, text], attempts: new Map() }, NO_STRIKES);
  const next = state.ended ? dropCalls(reopen(received)) : received;
  // A step that is standing still is left at once. An action under way finishes first.
  const leavesStep = step !== null && ("ask" in step || ("action" in step && state.ended !== null));
  if (!leavesStep) return next;
  const outcome = state.visit?.outcome ?? ("ask" in step ? "revise" : "message");
  return withVisit({ ...next, wait: null }, { outcome });
}

function answerWait(state: RunState, { approved, text }: EventOf<"wait_answered">): RunState {
  const wait = required(state.wait, "open wait");
  const next = { ...state, wait: null };
  if (wait.kind === "plan" || wait.kind === "review") return withVisit(next, { outcome: "approved" });
  const answers =
    wait.kind === "question" ? [...state.answers, { question: wait.question, answer: text }] : state.answers;
  return withCall({ ...next, answers }, { answer: { approved, text } });
}

function resultOf(state: RunState): Result {
  return {
    summary: state.work?.summary ?? "",
    filesChanged: [...state.files.values()]
      .map(({ path, additions, deletions }) => ({ path, additions, deletions }))
      .sort((a, b) => (a.path < b.path ? -1 : 1)),
    tokensUsed: totalTokens(state.usage),
    cost: state.cost,
    duration: state.updatedAt - state.createdAt,
    branch: state.branch,
    ...(state.pullRequest && { pullRequestUrl: state.pullRequest.url, merged: state.pullRequest.merged }),
  };
}

function recordDelivery(state: RunState, { branch, commit }: EventOf<"branch_delivered">): RunState {
  // A merged pull request takes no more commits.
  const isOutgrown = state.pullRequest?.merged && commit !== state.deliveredCommit;
  return { ...state, branch, deliveredCommit: commit, pullRequest: isOutgrown ? null : state.pullRequest };
}

function recordMerge(state: RunState, { number }: EventOf<"pull_request_merged">): RunState {
  const { pullRequest, result } = state;
  if (pullRequest?.number !== number) return state;
  return { ...state, pullRequest: { ...pullRequest, merged: true }, result: result && { ...result, merged: true } };
}

function apply(state: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case "run_started":
    case "text_streamed":
    case "model_retrying":
    case "command_output":
      return state;
    case "lease_taken":
      return interrupt(state);
    case "project_prepared":
      return { ...state, prepared: event.prepared };
    case "sandbox_changed":
      return { ...state, prepared: { ...required(state.prepared, "project"), sandbox: event.sandbox } };
    case "baseline_recorded":
      return { ...state, baseline: event.run };
    case "step_entered":
      return enterStep(state, event);
    case "action_ended":
      return withVisit(state, { outcome: event.outcome });
    case "conversation_started":
      return startConversation(state, event);
    case "input_added":
      return addInput(state, event);
    case "reply_requested":
      return withVisit(state, { request: { id: event.seq, maxOutputTokens: event.maxOutputTokens } });
    case "reasoning_dropped":
      return dropReasoning(state);
    case "model_replied":
      return recordReply(state, event);
    case "tool_ended":
      return endCall(state, event);
    case "command_started": {
      const next = { ...state, commands: withEntry(state.commands, event.commandId, event.command) };
      return event.source === "agent" ? withCall(next, { phase: "running" }) : next;
    }
    case "command_ended":
      return { ...state, commands: withEntry(state.commands, event.commandId, null) };
    case "file_changed": {
      const { change } = event;
      const kept = sameVersion(change.before, change.after) ? null : change;
      return { ...state, files: withEntry(state.files, change.path, kept) };
    }
    case "checkpoint_saved":
      return { ...state, checkpoint: event.hash };
    case "proof_recorded":
      return { ...state, proof: event.proof };
    case "branch_delivered":
      return recordDelivery(state, event);
    case "pull_request_opened":
      return { ...state, pullRequest: event.pullRequest };
    case "pull_request_merged":
      return recordMerge(state, event);
    case "wait_opened":
      return { ...state, wait: { ...event.wait, id: `wait-${event.seq}` } };
    case "wait_answered":
      return answerWait(state, event);
    case "message_sent":
      return receiveMessage(state, event);
    case "run_resumed":
      return resume(state, event);
    case "run_completed":
      return { ...end(state, "complete"), result: resultOf(state) };
    case "run_failed":
      return { ...end(state, "error"), error: event.error };
    case "run_cancelled":
      return end(state, "cancelled");
  }
}

/** Folds one event into a run. The worker and the browser both see a run through this alone. */
export function reduce(state: RunState | null, event: RunEvent): RunState {
  if (event.type === "run_started") return startState(event);
  return apply({ ...required(state, "start"), seq: event.seq, updatedAt: event.at }, event);
}
