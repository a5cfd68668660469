import { createHash } from "node:crypto";
import { estimateTokens, roomForAsides } from "../core/budget.ts";
import { required } from "../core/state.ts";
import type { Connection, ModelRequest } from "../ports/models.ts";
import { type Aside, type ModelChoice, Problem, textOf } from "../protocol/index.ts";
import { nextTry } from "../routing/next-try.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { awaitRetry } from "../runtime/effects/retry.ts";

const ANSWER_TOKENS = { least: 300, most: 3000 };

function keyOf({ name, system, prompt }: Aside): string {
  return createHash("sha256")
    .update(JSON.stringify([name, system, prompt]))
    .digest("hex");
}

async function askOne(
  context: EffectContext,
  aside: Aside,
  way: Pick<ModelRequest, "maxOutputTokens"> & { connection: Connection; model: ModelChoice },
): Promise<string> {
  const { state, parts, record, signal } = context;
  const { connection, model, maxOutputTokens } = way;
  const request: ModelRequest = {
    ...{ model: model.ref, rates: model.rates, maxOutputTokens, effort: "low", cacheKey: `${state.id}:aside` },
    ...{ system: aside.system, tools: [], entries: [{ role: "user", text: aside.prompt }] },
  };
  for (let attempt = 1; ; attempt++) {
    const outcome = await parts.models.call(connection, request, { signal, onText: () => {} });
    if ("reply" in outcome) {
      const { blocks, stop, usage, cost } = outcome.reply;
      const text = parts.note("aside_answer", { text: textOf(blocks).trim(), stop }).trim();
      await record.commit({ type: "aside_answered", key: keyOf(aside), aside, text, usage, cost });
      return text;
    }
    const next = nextTry(outcome.failure, { attempt, isUnwatched: false });
    if ("stop" in next) throw new Problem("provider_error", next.stop);
    await awaitRetry(context, { message: outcome.failure.message, attempt, delayMs: next.delayMs });
  }
}

/** Asks them all at once, within the task's budget. Each answer is recorded as it comes, and never asked for again. */
export async function askAsides(context: EffectContext, asides: Aside[], model: ModelChoice): Promise<string[]> {
  const { state, parts, record, signal } = context;
  const known = required(state.visit, "visit").asides;
  const open = asides.filter((aside) => !known.has(keyOf(aside)));
  const connection = await parts.keychain.connectionFor({ owner: state.owner, model });
  if ("missing" in connection) {
    await record.commit({ type: "wait_opened", wait: { kind: "key", reason: connection.missing } });
    throw signal.reason;
  }
  const input = open.reduce((sum, { system, prompt }) => sum + estimateTokens(system + prompt), 0);
  const maxOutputTokens = Math.min(ANSWER_TOKENS.most, Math.floor(roomForAsides(state, model, input) / open.length));
  if (open.length > 0 && maxOutputTokens < ANSWER_TOKENS.least) {
    const needed = input + open.length * ANSWER_TOKENS.least;
    throw new Problem(
      "budget_exceeded",
      `The next ${open.length} model calls need about ${needed} tokens, which the task's budget lacks. Resume it with a higher one.`,
    );
  }
  // One that fails must not cost the others their answers.
  const answers = await Promise.allSettled(
    asides.map((aside) => known.get(keyOf(aside)) ?? askOne(context, aside, { connection, model, maxOutputTokens })),
  );
  return answers.map((answer) => {
    if (answer.status === "rejected") throw answer.reason;
    return answer.value;
  });
}
