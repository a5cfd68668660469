import { deliverAction } from "../actions/deliver.ts";
import { proveAction, proveAgain, recordBaseline } from "../actions/prove.ts";
import { tryHunks } from "../actions/try-hunks.ts";
import type { Effect } from "../core/decide.ts";
import { runTaskHooks } from "../hooks/task-points.ts";
import type { ActionName } from "../protocol/index.ts";
import type { EffectContext } from "./effect-context.ts";
import { brief } from "./effects/brief.ts";
import { callModel } from "./effects/call-model.ts";
import { tell } from "./effects/inputs.ts";
import { prepare } from "./effects/prepare.ts";
import { reportStopped, runCall } from "./effects/run-call.ts";
import { summarise } from "./effects/summarise.ts";

const actions: Record<ActionName, (context: EffectContext) => Promise<void>> = {
  prove: proveAction,
  deliver: deliverAction,
};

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
      return callModel(context);
    case "run_tool":
      return runCall(context);
    case "report_stopped":
      return reportStopped(context);
    case "hooks":
      return runTaskHooks(effect, context);
    case "act":
      return actions[effect.action](context);
  }
}
