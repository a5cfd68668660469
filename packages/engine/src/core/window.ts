import { type EventOf, type ModelChoice, modelName } from "../protocol/index.ts";
import { type Conversation, currentConversation, currentModel, type RunState, withEntry, withVisit } from "./state.ts";

/** For a model whose window nobody has told. If it is smaller, the provider's refusal says so. */
const USUAL_WINDOW = 128_000;
const ANSWER_SHARE = 0.2;
const MOST_ANSWER_ROOM = 32_000;
/** Providers count their own framing of each message too. */
const FRAMING_SHARE = 0.02;
const RESULT_SHARE = 0.2;
const SHARE_AFTER_REFUSAL = 0.9;
/** Some servers count the room for the answer too, so a refusal is first put down to that. */
const ANSWER_SHARE_AFTER_REFUSAL = 0.25;

export function windowOf({ windows }: RunState, { ref, window }: ModelChoice): number {
  return Math.min(window ?? USUAL_WINDOW, windows.get(modelName(ref)) ?? Number.POSITIVE_INFINITY);
}

export function currentWindow(state: RunState): number {
  return windowOf(state, currentModel(state));
}

/** The most input that leaves room for the answer. */
export function inputRoom(window: number): number {
  return window - Math.min(Math.floor(window * ANSWER_SHARE), MOST_ANSWER_ROOM);
}

/** The most tokens of one tool result, or of the files that come with a message. */
export function resultRoom(state: RunState): number {
  return Math.floor(currentWindow(state) * RESULT_SHARE);
}

export function inputTokens({ countedTokens, addedTokens }: Conversation): number {
  return countedTokens + addedTokens;
}

export function outputRoom(state: RunState): number {
  return Math.floor(currentWindow(state) * (1 - FRAMING_SHARE)) - inputTokens(currentConversation(state));
}

/** Whether the conversation has to start afresh, and whether that would help. */
export function crowding(state: RunState): "none" | "outgrown" | "hopeless" {
  const conversation = currentConversation(state);
  const window = currentWindow(state);
  if (inputTokens(conversation) <= inputRoom(window)) return "none";
  const isFresh = conversation.entries.length === 1 && conversation.fittedTo <= window;
  return isFresh ? "hopeless" : "outgrown";
}

export function recordRefusal(state: RunState, { window }: EventOf<"prompt_refused">): RunState {
  const believed = currentWindow(state);
  const answer = (state.visit?.request?.maxOutputTokens ?? 0) * ANSWER_SHARE_AFTER_REFUSAL;
  const refused = Math.min(believed, inputTokens(currentConversation(state)) + answer);
  // A limit that was known already explains nothing: the estimate was low, and would be again.
  const learned = window !== undefined && window < believed ? window : Math.floor(refused * SHARE_AFTER_REFUSAL);
  const windows = withEntry(state.windows, modelName(currentModel(state).ref), learned);
  return withVisit({ ...state, windows }, { request: null });
}
