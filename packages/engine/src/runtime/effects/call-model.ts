import { currentAgent, currentConversation, currentModel, type RunState, required } from "../../core/state.ts";
import { runOf } from "../../core/swarm/state.ts";
import { onModelError } from "../../hooks/model-error.ts";
import { windowRefusal } from "../../models/index.ts";
import type { ModelFailure, ModelRequest } from "../../ports/models.ts";
import type { Blobs } from "../../ports/workspace.ts";
import { type EventBody, modelName, Problem, type Reply } from "../../protocol/index.ts";
import { nextTry } from "../../routing/next-try.ts";
import type { EffectContext } from "../effect-context.ts";
import { connect } from "./connect.ts";
import { awaitRetry } from "./retry.ts";

async function requestOf(state: RunState, blobs: Blobs): Promise<ModelRequest> {
  const { id, system, tools, entries } = currentConversation(state);
  const images = new Map<string, string>();
  for (const { blob } of entries.flatMap((entry) => (entry.role === "user" && entry.images) || []))
    images.set(blob, (await blobs.get(blob)).toString("base64"));
  return {
    model: currentModel(state).ref,
    rates: currentModel(state).rates,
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

/** A key that is given on resuming goes to the task's own provider, so the person must know when another failed. */
function stopped(state: RunState, message: string): Problem {
  const [failed, own] = [currentModel(state).ref, state.model.ref];
  const whose = ` This was ${modelName(failed)}. To resume with a key for ${failed.provider}, name that model too.`;
  return new Problem("provider_error", failed.provider === own.provider ? message : message + whose);
}

/** What a failure leads to at once, if not to another try of the same request. */
async function wayOut(
  context: EffectContext,
  request: ModelRequest,
  error: { failure: ModelFailure; attempt: number },
): Promise<EventBody | null> {
  const { state, parts } = context;
  const { failure } = error;
  // A person may have chosen another model while this one was being asked.
  const { model: chosen } = await parts.log.load(state.id, runOf(state));
  if (chosen !== state.model) return { type: "model_fell_back", model: chosen, reason: failure.message };
  if (failure.kind === "stale_reasoning" && hasReasoning(request)) return { type: "reasoning_dropped" };
  if (failure.kind === "too_long") return { type: "prompt_refused", message: failure.message, window: failure.window };
  const model = await onModelError(context, error);
  return model && { type: "model_fell_back", model, reason: failure.message };
}

/** No summary helps a model whose window turns out to be too small. */
function judged(failure: ModelFailure, { model }: ModelRequest): ModelFailure {
  const refusal = failure.kind === "too_long" ? windowRefusal(model, failure.window) : null;
  return refusal ? { kind: "fatal", message: refusal } : failure;
}

/**
 * The reply of the conversation's model, after any retries, or the event that must come before another try.
 * `adapt` gets the conversation's own request, and gives the one to send.
 */
export async function askModel(
  context: EffectContext,
  onText: (piece: string) => void,
  adapt: (own: ModelRequest) => ModelRequest = (own) => own,
): Promise<{ reply: Reply } | { instead: EventBody }> {
  const { state, parts, record, signal } = context;
  const { notice, ...model } = currentModel(state);
  if (notice) return { instead: { type: "model_fell_back", model, reason: notice } };
  const connection = await connect(context);
  if ("instead" in connection) return connection;
  const request = adapt(await requestOf(state, parts.store.blobsOf(state.id)));
  for (let attempt = 1; ; attempt++) {
    const startedAt = performance.now();
    const outcome = await parts.models.call(connection, request, { signal, onText });
    record.dropText();
    if ("reply" in outcome) {
      const { reply } = outcome;
      const measured = { ms: performance.now() - startedAt, outputTokens: reply.usage.output };
      parts.routing.health.answered({ connection, id: model.ref.id }, measured);
      return outcome;
    }

    const failure = judged(outcome.failure, request);
    const event = await wayOut(context, request, { failure, attempt });
    if (event) return { instead: event };
    const next = nextTry(failure, { attempt, isUnwatched: state.loop !== null || state.errand !== null });
    if ("stop" in next) throw stopped(state, next.stop);
    await awaitRetry(context, { message: failure.message, attempt, delayMs: next.delayMs });
  }
}

export async function callModel(context: EffectContext): Promise<void> {
  const { record } = context;
  const outcome = await askModel(context, record.streamText);
  await record.commit("reply" in outcome ? { type: "model_replied", reply: outcome.reply } : outcome.instead);
}
