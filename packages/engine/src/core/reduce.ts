import { type EventOf, type Result, type RunEvent, sameVersion } from "../protocol/index.ts";
import { followErrand } from "./autopilot/errand.ts";
import { totalTokens } from "./budget.ts";
import { owe, passUnhooked, recordHookReport, recordPassing, redoAction, withHooks } from "./hooks.ts";
import { giveUp, interrupt, reopen } from "./interruption.ts";
import {
  carryOver,
  closeLoop,
  openLoop,
  recordChange,
  recordFault,
  recordHandOff,
  recordModel,
  recordSummons,
  rewindLoop,
  startTurn,
} from "./loop/reduce.ts";
import { recordProof, recordTrials } from "./proof-state.ts";
import {
  addInput,
  asPlan,
  dropReasoning,
  dropScreenshots,
  endCall,
  fallBack,
  recordAnswer,
  recordAside,
  recordAsking,
  recordContext,
  recordReply,
  recordSummary,
  startConversation,
  withCall,
} from "./reduce-agent.ts";
import {
  answerWait,
  receiveMessage,
  recordEdit,
  resume,
  rewind,
  switchModel,
  unqueue,
  updateBase,
} from "./reduce-person.ts";
import { evidenceSummary, reachStep, recordSections, withSkill } from "./skill-build.ts";
import { currentAgent, type RunState, required, startState, withEntry, withVisit } from "./state.ts";
import { reduceWithLanes } from "./swarm/reduce-lanes.ts";
import { recordFiring } from "./triggers.ts";
import { newVisit } from "./visit.ts";
import { recordRefusal } from "./window.ts";

function enterStep(state: RunState, { seq, at, step, counter }: Omit<EventOf<"step_entered">, "type">): RunState {
  const { visit, attempts } = state;
  return {
    ...reachStep(state, step),
    attempts:
      counter === null || visit?.isWrittenOff
        ? attempts
        : withEntry(attempts, counter, (attempts.get(counter) ?? 0) + 1),
    visit: newVisit(visit, { seq, at, step }),
  };
}

function end(state: RunState, ended: RunState["ended"]): RunState {
  const stopped = withHooks(interrupt(state), { failing: null });
  return { ...stopped, ended, endings: state.endings + 1, wait: null, hunksRequest: null };
}

function jumpTo(
  state: RunState,
  { seq, at, step }: EventOf<"run_rewound" | "review_requested" | "went_back">,
): RunState {
  if (step === null) return end(state, "cancelled");
  // Calls that are left behind would never get their results, so that agent starts afresh if it is needed again.
  const conversations = state.visit?.calls.length
    ? withEntry(state.conversations, currentAgent(state).name, null)
    : state.conversations;
  const reopened = { ...reopen(interrupt(state)), conversations, isEditedSinceProof: true };
  // A run that was about to fail is reopened like one that has.
  return enterStep(withHooks(reopened, { failing: null }), { seq, at, step, counter: null });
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

function complete(state: RunState): RunState {
  // The way holds for a follow-up, but the message was about this commit alone.
  const delivery = { as: state.delivery.as };
  return {
    ...end(closeLoop(state), "complete"),
    result: resultOf(state),
    completedCheckpoint: state.checkpoint,
    delivery,
  };
}

function recordDelivery(state: RunState, { branch, commit }: EventOf<"branch_delivered">): RunState {
  // A merged pull request takes no more commits.
  const isOutgrown = state.pullRequest?.merged && commit !== state.deliveredCommit;
  return {
    ...state,
    branch,
    deliveredCommit: commit,
    deliveredFiles: state.files,
    pullRequest: isOutgrown ? null : state.pullRequest,
  };
}

function recordMerge(state: RunState, { number }: EventOf<"pull_request_merged">): RunState {
  const { pullRequest, result } = state;
  if (pullRequest?.number !== number) return state;
  return { ...state, pullRequest: { ...pullRequest, merged: true }, result: result && { ...result, merged: true } };
}

function recordProject(state: RunState, { prepared }: EventOf<"project_prepared">): RunState {
  const { plan, loop } = prepared;
  if (loop) return openLoop({ ...state, prepared }, loop);
  if (!plan) return { ...state, prepared };
  return owe({ ...state, prepared, plan: asPlan(plan) }, "task:approved");
}

function apply(state: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case "run_started":
    case "text_streamed":
    case "command_output":
    // These concern a run's errand alone.
    case "gates_judged":
    case "audit_recorded":
    // These concern a swarm as a whole, or a lane's unit.
    case "swarm_opened":
    case "unit_reopened":
    case "preflight_recorded":
    case "unit_replanned":
    case "progress_reported":
    case "interface_published":
    case "unit_checked":
    case "unit_synced":
    case "unit_landed":
    case "conflicts_found":
    case "locks_expired":
    case "mail_sent":
    case "consultation_opened":
    case "answer_missed":
      return state;
    case "attempt_failed":
      return giveUp(recordFault(state, event.message));
    case "loop_carried_over":
      return carryOver(state, event);
    case "turn_started":
      return startTurn(state, event);
    case "handed_off":
      return recordHandOff(state, event);
    case "agents_summoned":
      return recordSummons(state, event);
    case "loop_changed":
      return recordChange(state, event);
    case "trigger_fired":
      return recordFiring(state, event);
    case "model_retrying":
      return state.visit?.request ? withVisit(state, { request: { ...state.visit.request, hasFailed: true } }) : state;
    case "lease_taken":
      return withHooks(interrupt(state), { points: event.hooks ?? [] });
    case "project_prepared":
      return recordProject(state, event);
    case "run_forked":
      return { ...state, fork: { from: event.from, isUnderWay: event.isUnderWay, seq: event.seq }, plan: event.plan };
    case "base_updated":
      return updateBase(state, event);
    case "sandbox_changed":
      return { ...state, prepared: { ...required(state.prepared, "project"), sandbox: event.sandbox } };
    case "baseline_recorded":
      return { ...state, baseline: event.run };
    case "step_entered":
      return enterStep(state, event);
    case "action_ended":
      return withVisit(state, { outcome: event.outcome });
    case "conversation_started":
      return recordModel(startConversation(state, event));
    case "context_loaded":
      return recordContext(state, event);
    case "prompt_refused":
      return recordRefusal(state, event);
    case "conversation_summarised":
      return recordSummary(state, event);
    case "model_fell_back":
      return recordModel(fallBack(state, event));
    case "input_added":
      return addInput(state, event);
    case "reply_requested":
      return withVisit(passUnhooked(state), { request: { id: event.seq, maxOutputTokens: event.maxOutputTokens } });
    case "screenshots_dropped":
      return dropScreenshots(state, event);
    case "reasoning_dropped":
      return dropReasoning(state);
    case "model_replied":
      return recordReply(state, event);
    case "executor_asked":
      return recordAsking(state, event);
    case "executor_answered":
      return recordAnswer(state, event);
    case "tool_ended":
      return endCall(event.submission?.tool === "submit_plan" ? owe(state, "task:approved") : state, event);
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
    case "files_edited":
      return recordEdit(redoAction(state), event);
    case "proof_recorded":
      return recordProof(owe(state, "test:complete"), event);
    case "page_read":
      return { ...state, pages: withEntry(state.pages, event.url, event.blob) };
    case "hunks_requested":
      return { ...state, hunksRequest: { id: event.seq, seconds: event.seconds } };
    case "hunks_tried":
      return recordTrials(state, event);
    case "branch_delivered":
      return recordDelivery(state, event);
    case "pull_request_opened":
      return { ...state, pullRequest: event.pullRequest };
    case "pull_request_merged":
      return recordMerge(state, event);
    case "hook_ran":
      return recordHookReport(state, event);
    case "hooks_passed":
      return recordPassing(state, event);
    case "run_failing":
      return withHooks(state, { failing: state.hooks.failing ?? event.error });
    case "wait_opened":
      return { ...state, wait: { ...event.wait, id: `wait-${event.seq}` } };
    case "wait_answered":
      return answerWait(state, event);
    case "message_sent":
      return receiveMessage(state, event);
    case "message_queued": {
      const { text, files, images, seq } = event;
      return { ...state, queued: [...state.queued, { text, files, images, queuedId: seq }] };
    }
    case "message_withdrawn":
      return unqueue(state, event.queuedId);
    case "model_changed":
      return switchModel(state, event);
    case "run_rewound":
      return jumpTo(rewindLoop(rewind(state, event), event), event);
    case "review_requested":
      return jumpTo(state, event);
    case "went_back":
      return jumpTo(withVisit(state, { outcome: "went_back" }), event);
    case "skill_described": {
      const options = { ...state.options, task: event.text ?? state.options.task };
      return withSkill({ ...state, options }, { about: { ...required(state.skill, "skill").about, ...event.about } });
    }
    case "sections_written":
      return withVisit(recordSections(state, event), { outcome: event.outcome });
    case "aside_answered":
      return recordAside(state, event);
    case "skill_tried":
      return withSkill(
        { ...state, work: { summary: evidenceSummary(event.evidence), claims: [] } },
        { evidence: event.evidence },
      );
    case "run_resumed":
      return resume(state, event);
    case "run_completed":
      return complete(state);
    case "run_failed":
      return { ...end(state, "error"), error: event.error };
    case "run_cancelled":
      return end(state, "cancelled");
  }
}

/** Folds one event into a run. The worker and the browser both see a run through this alone. */
export function reduce(state: RunState | null, event: RunEvent): RunState {
  if (event.type === "run_started") return startState(event);
  const next = reduceWithLanes({ ...required(state, "start"), seq: event.seq, updatedAt: event.at }, event, apply);
  return followErrand(next, event);
}
