import { setTimeout } from "node:timers/promises";
import { auditAction } from "../actions/audit.ts";
import { checkAction } from "../actions/check-unit.ts";
import { deliverAction } from "../actions/deliver.ts";
import { integrateAction } from "../actions/integrate.ts";
import { proveAction, proveAgain, recordBaseline } from "../actions/prove.ts";
import { tryHunks } from "../actions/try-hunks.ts";
import { trySkillAction } from "../actions/try-skill.ts";
import type { Effect, WorkingAction } from "../core/effects.ts";
import { currentConversation } from "../core/state.ts";
import { runTaskHooks } from "../hooks/task-points.ts";
import type { EffectContext } from "./effect-context.ts";
import { brief } from "./effects/brief.ts";
import { callModel } from "./effects/call-model.ts";
import { followExecutor } from "./effects/follow-executor.ts";
import { tell } from "./effects/inputs.ts";
import { prepare } from "./effects/prepare.ts";
import { reportStopped, runCall } from "./effects/run-call.ts";
import { summarise } from "./effects/summarise.ts";

const actions: Record<WorkingAction, (context: EffectContext) => Promise<void>> = {
  prove: proveAction,
  deliver: deliverAction,
  audit: auditAction,
  try_skill: trySkillAction,
  check: checkAction,
  integrate: integrateAction,
};

async function ring({ at, event }: Extract<Effect, { kind: "timer" }>, context: EffectContext): Promise<void> {
  await setTimeout(Math.max(0, at - Date.now()), undefined, { signal: context.signal });
  await context.record.commit(event);
}

export function perform(effect: Effect, context: EffectContext): Promise<void> {
  switch (effect.kind) {
    case "prepare":
      return prepare(context);
    case "baseline":
      return recordBaseline(context);
    case "prove_again":
      return proveAgain(context);
    case "try_hunks":
      return tryHunks(context);
    case "brief":
      return brief(context);
    case "summarise":
      return summarise(context);
    case "tell":
      return tell(effect.reason, context);
    case "call_model":
      return currentConversation(context.state).executor ? followExecutor(context) : callModel(context);
    case "run_tool":
      return runCall(context);
    case "report_stopped":
      return reportStopped(context);
    case "hooks":
      return runTaskHooks(effect, context);
    case "timer":
      return ring(effect, context);
    case "act":
      return actions[effect.action](context);
  }
}
