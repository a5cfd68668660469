import { withinTokens } from "../../context/shorten.ts";
import { transcriptOf } from "../../context/transcript.ts";
import { estimateTokens, roomBeside } from "../../core/budget.ts";
import { currentConversation, currentModel } from "../../core/state.ts";
import { currentWindow } from "../../core/window.ts";
import type { Connection, ModelRequest } from "../../ports/models.ts";
import { isScripted, NO_USAGE, type Reply, textOf } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";
import { connect } from "./connect.ts";
import { awaitRetry } from "./retry.ts";

const TRANSCRIPT_SHARE = 0.5;
/** None of the request is cached, and an old result's middle adds little to a summary. */
const MOST_TRANSCRIPT_TOKENS = 80_000;
const SUMMARY_SHARE = 0.1;
const MOST_SUMMARY_TOKENS = 6000;
const LEAST_SUMMARY_TOKENS = 300;
const MOST_ATTEMPTS = 4;
const DELAY_MS = 1000;

function summaryRoom({ state }: EffectContext): number {
  return Math.floor(Math.min(currentWindow(state) * SUMMARY_SHARE, MOST_SUMMARY_TOKENS));
}

/** The first message is left out, since the next conversation gets its own. */
function history({ state, parts }: EffectContext, tokens: number): string {
  const { summary, entries } = currentConversation(state);
  const earlier = withinTokens(summary ?? "", tokens / 3, parts.note);
  const transcript = transcriptOf(entries.slice(1), tokens - estimateTokens(earlier), parts.note);
  return [earlier, transcript].filter(Boolean).join("\n\n");
}

/** It offers no tool, so that nothing can act on it, and no gateway can take it for an agent's turn. */
function requestOf(context: EffectContext, tokens: number): ModelRequest {
  const { state, parts } = context;
  const system = parts.note("summariser");
  const task = withinTokens(state.options.task, tokens / 5, parts.note);
  const text = parts.note("summary_request", { task, history: history(context, tokens) });
  return {
    model: currentModel(state).ref,
    rates: currentModel(state).rates,
    system,
    tools: [],
    entries: [{ role: "user", text }],
    maxOutputTokens: Math.min(summaryRoom(context), roomBeside(state, estimateTokens(system + text))),
    effort: "low",
    cacheKey: `${state.id}:summary`,
  };
}

/** Null when the model can't write one. Whatever stopped it is for the agent's next call to meet and report. */
async function askForSummary(context: EffectContext, connection: Connection): Promise<Reply | null> {
  const { state, parts, signal } = context;
  let tokens = Math.min(currentWindow(state) * TRANSCRIPT_SHARE, MOST_TRANSCRIPT_TOKENS);
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    const request = requestOf(context, tokens);
    if (request.maxOutputTokens < LEAST_SUMMARY_TOKENS) break;
    const outcome = await parts.models.call(connection, request, { signal, onText: () => {} });
    if ("reply" in outcome) return outcome.reply;
    const { failure } = outcome;
    if (failure.kind === "too_long") tokens /= 2;
    else if (failure.kind === "transient" && attempt < MOST_ATTEMPTS) {
      const delayMs = failure.retryAfterMs ?? DELAY_MS * attempt;
      await awaitRetry(context, { message: failure.message, attempt, delayMs });
    } else break;
  }
  return null;
}

/** Sums up a conversation that has outgrown its window. Without a model's summary, a shortened transcript serves. */
export async function summarise(context: EffectContext): Promise<void> {
  const { state, record } = context;
  const model = currentModel(state);
  const connection = await connect(context);
  if ("instead" in connection) return record.commit(connection.instead);
  const hasWorked = currentConversation(state).entries.some(({ role }) => role === "assistant");
  const reply = hasWorked && !isScripted(model.ref) ? await askForSummary(context, connection) : null;
  const text = reply && reply.stop !== "refused" ? textOf(reply.blocks).trim() : "";
  const fallback = hasWorked ? history(context, summaryRoom(context)) : (currentConversation(state).summary ?? "");
  const { usage, cost } = reply ?? { usage: NO_USAGE, cost: 0 };
  await record.commit({ type: "conversation_summarised", summary: text || fallback, usage, cost });
}
