import { requireResumable } from "../core/answers.ts";
import { totalTokens } from "../core/budget.ts";
import { currentModel, type RunState } from "../core/state.ts";
import {
  Corrections,
  type EventBody,
  isScripted,
  type ModelChoice,
  type ModelWish,
  modelName,
  Problem,
  type Resumption,
} from "../protocol/index.ts";
import type { Installation } from "./installation.ts";
import { chooseModel, requirePrice } from "./model-choice.ts";

/** The model that a run goes on with, or that a fork of it starts with. */
export async function nextModel(
  installation: Installation,
  state: RunState,
  wish: Partial<ModelWish>,
): Promise<ModelChoice> {
  if (isScripted(state.model.ref) && !wish.model) return state.model;
  // A task that was started before any provider was connected takes whichever has been connected since.
  const isUndecided =
    state.wait?.kind === "key" && !state.options.model && !state.model.ownKey && totalTokens(state.usage) === 0;
  const name = wish.model ?? (isUndecided ? undefined : modelName(state.model.ref));
  const model = await chooseModel(installation, state.owner, { ...wish, model: name, heldKey: state.model.ownKey });
  return wish.model || state.model.pinned ? { ...model, pinned: true } : model;
}

/** A task that came with its own key never falls back on a saved one, which somebody else may pay for. */
export function requireOwnKeyFits({ model: was }: RunState, { ref, ownKey }: ModelChoice): void {
  if (!ownKey || ownKey !== was.ownKey || ref.provider === was.ref.provider) return;
  throw new Problem(
    "invalid_input",
    `This task came with its own ${was.ref.provider} key. Give a key for ${ref.provider} as api_key, or choose one of ${was.ref.provider}'s models.`,
  );
}

async function pricedModel(installation: Installation, state: RunState, wish: Resumption): Promise<ModelChoice> {
  const model = await nextModel(installation, state, wish);
  const isPriced = state.cost !== null || totalTokens(state.usage) === 0;
  requirePrice(isPriced ? model : { ...state.model, rates: null }, wish.max_cost ?? state.options.max_cost);
  return model;
}

export async function modelEvents(installation: Installation, state: RunState, wish: ModelWish): Promise<EventBody[]> {
  const model = await pricedModel(installation, state, wish);
  requireOwnKeyFits(state, model);
  return [{ type: "model_changed", model }];
}

/** With no model named, a key goes to the task's own provider. After another's failure it may be meant for that one. */
function requirePlainAddressee(state: RunState, { api_key, model }: Resumption): void {
  const hasModelFailed = state.ended === "error" && state.error?.code === "provider_error" && state.visit?.briefed;
  if (api_key === undefined || model !== undefined || !hasModelFailed) return;
  const [failed, own] = [currentModel(state).ref, state.model.ref];
  if (failed.provider === own.provider) return;
  throw new Problem(
    "invalid_input",
    `Name the model that the key is for: ${modelName(failed)} has failed, and the task's own is ${modelName(own)}.`,
  );
}

export async function resumptionEvents(
  installation: Installation,
  state: RunState,
  resumption: Resumption,
): Promise<EventBody[]> {
  requireResumable(state);
  requirePlainAddressee(state, resumption);
  const model = await pricedModel(installation, state, resumption);
  // Through JSON, so that a field which is present but undefined corrects nothing.
  return [{ type: "run_resumed", model, corrections: Corrections.parse(JSON.parse(JSON.stringify(resumption))) }];
}
