import { setTimeout } from "node:timers/promises";
import { currentAgent, currentConversation, currentModel, type RunState, required } from "../../core/state.ts";
import type { ModelRequest } from "../../ports/models.ts";
import type { Blobs } from "../../ports/workspace.ts";
import { Problem } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";

const MOST_ATTEMPTS = 7;
const FIRST_DELAY_MS = 500;

async function requestOf(state: RunState, blobs: Blobs): Promise<ModelRequest> {
  const { id, system, tools, entries } = currentConversation(state);
  const images = new Map<string, string>();
  for (const { blob } of entries.flatMap((entry) => (entry.role === "user" && entry.images) || []))
    images.set(blob, (await blobs.get(blob)).toString("base64"));
  return {
    model: currentModel(state).ref,
    system,
    tools,
    entries,
    images,
    maxOutputTokens: required(state.visit?.request, "model call due").maxOutputTokens,
    effort: currentAgent(state).effort,
    cacheKey: `${state.id}:${id}`,
  };
}

function hasReasoning({ entries }: ModelRequest): boolean {
  return entries.some((entry) => entry.role === "assistant" && entry.blocks.some(({ type }) => type === "reasoning"));
}

/** Spread out, so that tasks that were refused together don't come back together. */
function backOff(attempt: number): number {
  return Math.round(FIRST_DELAY_MS * 2 ** (attempt - 1) * (0.75 + Math.random() / 2));
}

export async function callModel({ state, parts, record, signal }: EffectContext): Promise<void> {
  const connection = await parts.keychain.connectionFor({ owner: state.owner, model: currentModel(state) });
  if ("missing" in connection) {
    return record.commit({ type: "wait_opened", wait: { kind: "key", reason: connection.missing } });
  }
  const request = await requestOf(state, parts.store.blobsOf(state.id));
  for (let attempt = 1; ; attempt++) {
    const outcome = await parts.models.call(connection, request, { signal, onText: record.streamText });
    record.dropText();
    if ("reply" in outcome) return record.commit({ type: "model_replied", reply: outcome.reply });

    const { failure } = outcome;
    if (failure.kind === "stale_reasoning" && hasReasoning(request))
      return record.commit({ type: "reasoning_dropped" });
    if (failure.kind === "too_long")
      return record.commit({ type: "prompt_refused", message: failure.message, window: failure.window });
    if (failure.kind !== "transient") throw new Problem("provider_error", failure.message);
    if (attempt === MOST_ATTEMPTS) {
      throw new Problem(
        "provider_error",
        `${failure.message} That was try ${attempt} in a row. Resume the task to try again.`,
      );
    }
    const delayMs = failure.retryAfterMs ?? backOff(attempt);
    await record.commit({ type: "model_retrying", message: failure.message, attempt, delayMs });
    await setTimeout(delayMs, undefined, { signal });
  }
}
