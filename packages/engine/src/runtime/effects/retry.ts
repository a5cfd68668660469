import { setTimeout } from "node:timers/promises";
import type { EffectContext } from "../effect-context.ts";

/** Tells the person why a model call is tried again, and waits until it is time. */
export async function awaitRetry(
  { record, signal }: EffectContext,
  retry: { message: string; attempt: number; delayMs: number },
): Promise<void> {
  await record.commit({ type: "model_retrying", ...retry });
  await setTimeout(retry.delayMs, undefined, { signal });
}
