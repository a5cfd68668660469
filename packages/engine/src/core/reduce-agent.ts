import type { Entry, EventOf, Plan, PlanSubmission, Reply, Submission, Usage } from "../protocol/index.ts";
import { recordReport } from "./autopilot/errand.ts";
import { estimatePlanCost, estimateTokens, IMAGE_TOKENS, totalTokens } from "./budget.ts";
import { recordSignOff } from "./loop/reduce.ts";
import { REPEATS_BEFORE_NUDGE, trackRepeats } from "./repetition.ts";
import { withoutOldScreenshots } from "./screenshots.ts";
import {
  type Call,
  type Conversation,
  currentAgent,
  currentConversation,
  currentModel,
  type RunState,
  required,
  wasStopped,
  withEntry,
  withVisit,
} from "./state.ts";
import { windowOf } from "./window.ts";

function withConversation(state: RunState, conversation: Conversation): RunState {
  return { ...state, conversations: withEntry(state.conversations, currentAgent(state).name, conversation) };
}

function withInput(conversation: Conversation, entry: Exclude<Entry, { role: "assistant" }>): Conversation {
  const images = entry.role === "user" ? (entry.images?.length ?? 0) : 0;
  return {
    ...conversation,
    entries: [...conversation.entries, entry],
    addedTokens: conversation.addedTokens + estimateTokens(entry.text) + images * IMAGE_TOKENS,
  };
}

export function startConversation(
  state: RunState,
  { seq, system, tools, model, executor }: EventOf<"conversation_started">,
): RunState {
  const outgrown = state.visit?.summary === null ? null : currentConversation(state);
  return withConversation(state, {
    id: seq,
    system,
    tools,
    entries: [],
    model: model ?? null,
    executor: executor ?? null,
    summary: state.visit?.summary ?? null,
    fittedTo: windowOf(state, model ?? state.model),
    rules: new Set(),
    heard: state.heard,
    // A skill's agents are shown the files themselves, and how the answers were typed must not shape a prompt.
    editsHeard: outgrown?.editsHeard ?? (state.skill ? state.edits.length : 0),
    countedTokens: 0,
    addedTokens: estimateTokens(system + JSON.stringify(tools)),
    cachedAt: null,
    seen: outgrown?.seen ?? new Map(),
    ranCommands: outgrown?.ranCommands ?? false,
  });
}

export function addInput(state: RunState, { reason, text, heard, images }: EventOf<"input_added">): RunState {
  const before = currentConversation(state);
  // A brief can be empty, when an agent is back only to hear a message.
  const conversation = text === "" ? before : withInput(before, { role: "user", text, ...(images && { images }) });
  const next = withConversation(state, {
    ...conversation,
    ...(heard !== undefined && reason !== "mail" && (reason === "edits" ? { editsHeard: heard } : { heard })),
  });
  switch (reason) {
    case "edits":
    case "mail":
      return next;
    case "brief":
      return withVisit(next, { briefed: true, summary: null });
    case "message": {
      const news = state.messages.slice(state.heard, heard).map(() => currentAgent(state).name);
      return { ...next, heard: state.heard + news.length, hearers: [...state.hearers, ...news] };
    }
    case "wrap_up":
      return withVisit(next, { toldToWrapUp: true });
    case "no_tool_call":
    case "cut_off":
      return withVisit(next, { fault: null });
    case "repeating":
      // One reply can hold many repeats, and those came before the nudge could be heeded.
      return withVisit(next, { fault: null, repeats: REPEATS_BEFORE_NUDGE });
  }
}

export function recordContext(state: RunState, { items, faults }: EventOf<"context_loaded">): RunState {
  const conversation = currentConversation(state);
  const rules = new Set([...conversation.rules, ...items.flatMap(({ kind, name }) => (kind === "rule" ? name : []))]);
  return withConversation({ ...state, faults: [...state.faults, ...faults] }, { ...conversation, rules });
}

export function fallBack(state: RunState, { model }: EventOf<"model_fell_back">): RunState {
  // The reasoning is signed for the model that wrote it. The call is judged anew, at the new prices and window.
  return dropReasoning(withConversation(state, { ...currentConversation(state), model, cachedAt: null }));
}

export function dropReasoning(state: RunState): RunState {
  const conversation = currentConversation(state);
  const entries = conversation.entries.map((entry) =>
    entry.role === "assistant" ? { ...entry, blocks: entry.blocks.filter(({ type }) => type !== "reasoning") } : entry,
  );
  return withVisit(withConversation(state, { ...conversation, entries }), { request: null });
}

/** Reasoning is signed together with all that came before it, so it goes too. */
export function dropScreenshots(state: RunState, { keep }: EventOf<"screenshots_dropped">): RunState {
  return dropReasoning(withConversation(state, withoutOldScreenshots(currentConversation(state), keep)));
}

function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    output: a.output + b.output,
  };
}

export function charged(state: RunState, { usage, cost }: Pick<Reply, "usage" | "cost">): RunState {
  return {
    ...state,
    usage: addUsage(state.usage, usage),
    cost: state.cost === null || cost === null ? null : state.cost + cost,
  };
}

export function recordSummary(state: RunState, event: EventOf<"conversation_summarised">): RunState {
  // An agent that has lost its conversation rightly reads again what it had read before.
  return withVisit(charged(state, event), { briefed: false, summary: event.summary, recentCalls: [] });
}

export function recordAside(state: RunState, event: EventOf<"aside_answered">): RunState {
  const asides = withEntry(required(state.visit, "visit").asides, event.key, event.text);
  return withVisit(charged(state, event), { asides });
}

function countsAfter(usage: Usage, at: number): Pick<Conversation, "countedTokens" | "addedTokens" | "cachedAt"> {
  return {
    countedTokens: totalTokens(usage) - usage.output,
    addedTokens: usage.output,
    cachedAt: usage.cacheRead > 0 ? at : null,
  };
}

export function recordAsking(state: RunState, { inputTokens }: EventOf<"executor_asked">): RunState {
  const conversation = currentConversation(state);
  const countedTokens = Math.min(conversation.countedTokens, inputTokens);
  const sized = { ...conversation, countedTokens, addedTokens: inputTokens - countedTokens };
  return withVisit(withConversation(state, sized), { request: null });
}

export function recordAnswer(state: RunState, event: EventOf<"executor_answered">): RunState {
  const counted = withConversation(state, { ...currentConversation(state), ...countsAfter(event.usage, event.at) });
  const writtenTokens = required(state.visit, "visit").writtenTokens + event.usage.output;
  return withVisit(charged(counted, event), { writtenTokens });
}

export function recordReply(state: RunState, { seq, at, reply }: EventOf<"model_replied">): RunState {
  const { usage, stop } = reply;
  const visit = required(state.visit, "visit");
  const conversation = currentConversation(state);
  // An unfinished reply stays out of the conversation: its last block may be half a call, or unsigned reasoning.
  const blocks = stop === "complete" ? reply.blocks : [];
  const calls = blocks
    .filter((block) => block.type === "tool_call")
    .map(
      (block, index): Call => ({
        id: `${seq}.${index}`,
        index,
        name: block.name,
        arguments: block.arguments,
        phase: "requested",
        answer: null,
      }),
    );
  const isKept = calls.length > 0 || blocks.some((block) => block.type === "text" && block.text.trim() !== "");
  const counted = withConversation(state, {
    ...conversation,
    entries: isKept ? [...conversation.entries, { role: "assistant", blocks }] : conversation.entries,
    ...(!conversation.executor && { ...countsAfter(usage, at), addedTokens: isKept ? usage.output : 0 }),
  });
  const faultWithoutCall = stop === "complete" ? "no_tool_call" : stop;
  return withVisit(charged(counted, reply), {
    request: null,
    calls,
    fault: calls.length > 0 ? null : faultWithoutCall,
    repliesWithoutCall: calls.length > 0 ? 0 : visit.repliesWithoutCall + 1,
    writtenTokens: visit.writtenTokens + usage.output,
  });
}

/** Changes the call that is next in line, if there is one. */
export function withCall(state: RunState, change: Partial<Call>): RunState {
  const [call, ...later] = state.visit?.calls ?? [];
  return call ? withVisit(state, { calls: [{ ...call, ...change }, ...later] }) : state;
}

export function asPlan(plan: PlanSubmission, estimatedCost: number | null = null): Plan {
  return { ...plan, filesAffected: [...new Set(plan.steps.flatMap(({ files }) => files))], estimatedCost };
}

function recordSubmission(state: RunState, submission: Submission): RunState {
  const { tool, input } = submission;
  switch (tool) {
    case "submit_plan": {
      const estimatedCost = estimatePlanCost(
        input,
        currentConversation(state).countedTokens,
        currentModel(state).rates,
      );
      return withVisit({ ...state, plan: asPlan(input, estimatedCost) }, { outcome: "planned" });
    }
    case "submit_work":
      return withVisit({ ...state, work: input, isEditedSinceProof: false }, { outcome: "done" });
    case "sign_off": {
      const signed = state.visit?.member ? recordSignOff(state, input.summary) : state;
      const work = { summary: input.summary, claims: [] };
      return withVisit({ ...signed, work, isEditedSinceProof: false }, { outcome: "signed_off" });
    }
    case "submit_review":
      return withVisit({ ...state, review: input }, { outcome: input.approved ? "approved" : "rejected" });
    case "submit_verdict": {
      const proof = state.proof && { ...state.proof, claims: input.claims };
      const outcome = input.claims.every(({ verified }) => verified) ? "verified" : "refuted";
      return withVisit({ ...state, proof }, { outcome });
    }
    case "submit_idea":
    case "submit_spec":
    case "submit_backlog":
    case "submit_research":
    case "submit_qa":
    case "submit_decision":
      return withVisit(recordReport(state, submission), { outcome: "done" });
  }
}

export function endCall(state: RunState, { result, submission }: EventOf<"tool_ended">): RunState {
  const visit = required(state.visit, "visit");
  const call = required(visit.calls[0], "open tool call");
  const before = currentConversation(state);
  const told = withInput(before, { role: "tool", index: call.index, text: result.text, isError: result.isError });
  const conversation = {
    // Not every provider takes an image in a result, so it follows as the user's.
    ...(result.image ? withInput(told, { role: "user", text: "", images: [result.image], isScreenshot: true }) : told),
    seen: result.seen ? withEntry(before.seen, result.seen.path, result.seen.blob) : before.seen,
    // An MCP call runs too, but leaves nothing of the agent's that a new workspace would lack.
    ranCommands:
      before.ranCommands ||
      result.scene !== undefined ||
      (call.phase === "running" && ["bash", "skill"].includes(call.name)),
  };
  const next = {
    ...withVisit(withConversation(state, conversation), {
      calls: visit.calls.slice(1),
      // An interruption is not the agent's doing, however often it happens.
      ...(wasStopped(call) ? {} : trackRepeats(visit, { call, result, checkpoint: state.checkpoint })),
    }),
    warnings: result.warning ? [...state.warnings, result.warning] : state.warnings,
  };
  return submission ? recordSubmission(next, submission) : next;
}
