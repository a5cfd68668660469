import { type Corrections, type EventOf, type ModelChoice, modelName, type Prepared } from "../protocol/index.ts";
import { totalTokens } from "./budget.ts";
import { reopen } from "./interruption.ts";
import { withoutProof } from "./proof-state.ts";
import { asPlan, withCall } from "./reduce-agent.ts";
import {
  type Call,
  type Conversation,
  currentStep,
  formOf,
  type RunState,
  required,
  withEntry,
  withVisit,
} from "./state.ts";
import { NO_STRIKES } from "./visit.ts";

/** Matches no blob, so that an agent must read the file again before it may write over it. */
const UNSEEN = "";

function withConversations(state: RunState, change: (talk: Conversation) => Partial<Conversation>): RunState {
  const conversations = new Map([...state.conversations].map(([name, talk]) => [name, { ...talk, ...change(talk) }]));
  return { ...state, conversations };
}

function changeModel(
  state: RunState,
  model: ModelChoice,
  keeps: (routed: ModelChoice) => boolean = () => false,
): RunState {
  const cost = totalTokens(state.usage) === 0 && model.rates ? 0 : state.cost;
  // Another model or key has none of the conversations in its cache.
  // A window that a refusal showed may have been enlarged since.
  return withConversations({ ...state, model, cost, windows: new Map() }, (talk) => ({
    model: talk.model && keeps(talk.model) ? talk.model : null,
    cachedAt: null,
  }));
}

/** A reply that is on its way may finish. A call that is being retried is given up, since its wait may be minutes. */
export function switchModel(state: RunState, { model }: EventOf<"model_changed">): RunState {
  const next = changeModel({ ...state, isModelChanged: true }, model);
  return state.visit?.request?.hasFailed ? withVisit(next, { request: null }) : next;
}

/** A resume that changes only the budget, say, leaves an agent the model that routing gave it. */
function outlastsResume(
  { model: was, wait }: RunState,
  { model, corrections }: EventOf<"run_resumed">,
  routed: ModelChoice,
): boolean {
  const name = modelName(model.ref);
  const isUnchanged = !model.pinned && name === modelName(was.ref) && model.ownKey === was.ownKey;
  const isUsable = wait?.kind !== "key" && (routed.rates !== null || corrections.max_cost === undefined);
  return isUnchanged && isUsable && !routed.detour && modelName(routed.ref) !== name;
}

export function corrected(prepared: Prepared, { setup, checks }: Corrections): Prepared {
  const settings = {
    ...prepared.settings,
    ...(setup === undefined ? {} : { setup: setup.trim() || null }),
    ...(checks === undefined ? {} : { checks, source: "task" as const }),
  };
  return { ...prepared, settings };
}

export function resume(state: RunState, event: EventOf<"run_resumed">): RunState {
  const { corrections, model } = event;
  const { setup, checks } = corrections;
  const next = changeModel({ ...reopen(state), options: { ...state.options, ...corrections } }, model, (routed) =>
    outlastsResume(state, event, routed),
  );
  if (!state.prepared || (setup === undefined && checks === undefined)) return next;
  return withoutProof({ ...next, prepared: corrected(state.prepared, corrections) });
}

/** Whoever stopped a task and now writes to it must be heard before it does what it was about to. */
export function dropCalls(state: RunState): RunState {
  const calls = state.visit?.calls.map(
    (call): Call => (call.phase === "requested" ? { ...call, phase: "dropped" } : call),
  );
  return withVisit(state, { calls });
}

export function unqueue(state: RunState, queuedId: number | undefined): RunState {
  return { ...state, queued: state.queued.filter((message) => message.queuedId !== queuedId) };
}

export function receiveMessage(state: RunState, { text, files, images, queuedId }: EventOf<"message_sent">): RunState {
  const step = currentStep(state);
  const messages = [...state.messages, { text, files, images }];
  const received = withVisit({ ...unqueue(state, queuedId), messages, attempts: new Map() }, NO_STRIKES);
  const next = state.ended ? dropCalls(reopen(received)) : received;
  // A step that is standing still is left at once. An action under way finishes first.
  const leavesStep = step !== null && ("ask" in step || ("action" in step && state.ended !== null));
  if (!leavesStep) return next;
  const outcome = state.visit?.outcome ?? ("ask" in step ? "revise" : "message");
  return withVisit({ ...next, wait: null }, { outcome });
}

export function answerWait(
  state: RunState,
  { approved, text, plan, delivery, anyway }: EventOf<"wait_answered">,
): RunState {
  const wait = required(state.wait, "open wait");
  const next = withVisit({ ...state, wait: null }, { since: state.updatedAt });
  if (formOf(state)) return withVisit(next, { outcome: anyway ? "overruled" : "approved" });
  if (wait.kind === "review") {
    const chosen = { ...delivery, as: delivery?.as ?? state.delivery.as };
    return withVisit({ ...next, delivery: chosen }, { outcome: "approved" });
  }
  if (wait.kind === "plan") {
    const edited = plan && asPlan(plan, state.plan?.estimatedCost);
    return withVisit({ ...next, plan: edited ?? state.plan }, { outcome: "approved" });
  }
  if (wait.kind === "command" && wait.server)
    return { ...next, consents: withEntry(state.consents, wait.server, approved) };
  const answers =
    wait.kind === "question" ? [...state.answers, { question: wait.question, answer: text }] : state.answers;
  return withCall({ ...next, answers }, { answer: { approved, text } });
}

export function recordEdit(state: RunState, { edit }: EventOf<"files_edited">): RunState {
  return withConversations({ ...state, edits: [...state.edits, edit], isEditedSinceProof: true }, ({ seen }) => ({
    seen: new Map([...seen, ...edit.paths.map((path) => [path, UNSEEN] as const)]),
  }));
}

export function updateBase(state: RunState, { prepared }: EventOf<"base_updated">): RunState {
  return withoutProof({ ...state, prepared, deliveredFiles: new Map(), isEditedSinceProof: true });
}

export function rewind(state: RunState, { messages }: EventOf<"run_rewound">): RunState {
  return {
    ...withVisit(state, { calls: [], briefed: false, summary: null, fault: null }),
    conversations: new Map(),
    messages: state.messages.slice(0, messages),
    heard: Math.min(state.heard, messages),
    hearers: state.hearers.slice(0, messages),
    edits: [],
    warnings: [],
    work: null,
    review: null,
  };
}
