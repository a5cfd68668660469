import { z } from "zod";
import { currentAgent, currentModel } from "../core/state.ts";
import type { ModelFailure } from "../ports/models.ts";
import { type ModelChoice, modelName } from "../protocol/index.ts";
import { fallbackFor } from "../routing/fallback.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { fallbackHook } from "./builtin.ts";
import { reportEvents, runHooks } from "./run-hooks.ts";

/** Runs the `step:error` hooks for a failed model call. Gives the model to go on with, or null. */
export async function onModelError(
  context: EffectContext,
  error: { failure: ModelFailure; attempt: number },
): Promise<ModelChoice | null> {
  const { state, record, signal } = context;
  let choice: ModelChoice | null = null;
  const offered = (): string | null => choice && modelName(choice.ref);
  const builtin = fallbackHook(async () => {
    choice = await fallbackFor(context, error);
    return offered();
  });
  // Only routing knows where a task's key and budget allow it to go, so a hook can turn its choice down, but make none.
  const Fallback = z.custom((name) => name === null || name === offered(), "can only be set to null, to stay");
  const data = {
    kind: "model",
    agent: currentAgent(state).name,
    model: modelName(currentModel(state).ref),
    failure: error.failure.kind,
    message: error.failure.message,
    attempt: error.attempt,
    fallback: offered(),
  };
  const passage = await runHooks({ point: "step:error", data, changeable: { fallback: Fallback }, builtin }, context);
  await record.commit(...reportEvents(passage.reports));
  // After an abort the call is no longer wanted.
  signal.throwIfAborted();
  return passage.data.fallback === null ? null : choice;
}
