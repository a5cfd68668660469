import { inputTokens, nameOfAgent, type RunState, windowOf } from "@proofloop/engine/core";
import { type ContextItem, modelName, type RunEvent } from "@proofloop/engine/protocol";

/** A conversation as it was when it last moved. */
export interface ConversationMark {
  id: number;
  startedAt: number;
  agent: string;
  /** The lane of a swarm that it is in. */
  lane: string | null;
  model: string;
  window: number;
  tokens: number;
  items: readonly ContextItem[];
  /** The summary that it began from. */
  summary: string | null;
}

const MOVES_CONVERSATION = new Set<RunEvent["type"]>([
  "conversation_started",
  "input_added",
  "context_loaded",
  "reply_requested",
  "model_replied",
  "model_fell_back",
  "prompt_refused",
  "screenshots_dropped",
  "tool_ended",
]);

/** Changes the list in place, and says whether it did. A mark that changes is replaced, so only it is drawn again. */
export function foldConversations(marks: ConversationMark[], event: RunEvent, after: RunState): boolean {
  const agent = MOVES_CONVERSATION.has(event.type) ? nameOfAgent(after) : null;
  const conversation = agent === null ? undefined : after.conversations.get(agent);
  if (agent === null || !conversation) return false;
  const { id, summary } = conversation;
  const model = conversation.model ?? after.model;
  const place = event.type === "conversation_started" ? marks.length : marks.findLastIndex((mark) => mark.id === id);
  const held = marks[place]?.items ?? [];
  marks[place] = {
    id,
    startedAt: marks[place]?.startedAt ?? event.at,
    agent,
    lane: after.lane?.id ?? null,
    summary,
    model: modelName(model.ref),
    window: windowOf(after, model),
    tokens: inputTokens(conversation),
    items: event.type === "context_loaded" ? [...held, ...event.items] : held,
  };
  return true;
}
