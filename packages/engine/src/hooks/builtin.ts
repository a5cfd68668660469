import { remember } from "../memory/index.ts";
import type { ToolContext } from "../ports/tools.ts";
import { toolInputs } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { untilAborted } from "../support/until-aborted.ts";
import { guard } from "../tools/guard.ts";
import type { Hook, HookData, HookResult } from "./hook.ts";
import { LAST_PRIORITY } from "./terms.ts";

const TIMEOUT_SECONDS = 60;
const FALLBACK_PRIORITY = 500;
const GO_ON: HookResult = { answer: null };

function builtin(
  terms: Pick<Hook, "name" | "on" | "priority"> & Partial<Hook>,
  run: (data: HookData, signal: AbortSignal) => Promise<HookResult>,
): Hook {
  return {
    source: "builtin",
    timeoutSeconds: TIMEOUT_SECONDS,
    onFailure: "continue",
    ...terms,
    run: ({ data }, signal) => untilAborted(run(data, signal), signal),
  };
}

/** It runs last, so the command that it judges is the one that runs. One that it can't judge does not run. */
export function guardHook(tool: ToolContext): Hook {
  const terms = { name: "guard", priority: LAST_PRIORITY, tools: ["bash"], ready: tool.sandbox };
  return builtin({ ...terms, on: "step:before", onFailure: "refuse" }, async ({ input }, signal) => {
    const outcome = await guard(toolInputs.bash.parse(input).command, { ...tool, signal });
    if (!outcome) return GO_ON;
    return "abort" in outcome ? { answer: outcome } : { instead: outcome };
  });
}

/** It runs last, so a task that another hook aborts teaches nothing. */
export function memoryHook({ state, parts }: EffectContext): Hook {
  return builtin({ name: "memory", on: "task:complete", priority: LAST_PRIORITY }, async ({ summary }) => {
    await remember({ ...state, work: state.work && { ...state.work, summary: String(summary) } }, parts.store);
    return GO_ON;
  });
}

/** `choose` gives the name of the model to go on with. */
export function fallbackHook(choose: () => Promise<string | null>): Hook {
  return builtin({ name: "fallback", on: "step:error", priority: FALLBACK_PRIORITY }, async () => ({
    answer: { data: { fallback: await choose() } },
  }));
}
