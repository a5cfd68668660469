import { currentConversation, currentModel, type RunState } from "../core/state.ts";
import type { ModelFailure } from "../ports/models.ts";
import { isScripted, type ModelChoice, modelName } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { candidatesFor, firstWorking } from "./candidates.ts";
import { MOST_ATTEMPTS } from "./next-try.ts";

/** One error may be a blip, and moving costs the conversation its cache. */
const TRIES_BEFORE_MOVING = 3;
const LONGEST_WAIT_IN_PLACE_MS = 10_000;

interface ModelError {
  failure: ModelFailure;
  attempt: number;
}

/** It is about this key, name or request, and tells nothing of how the model will treat another task. */
function isRefusal(failure: ModelFailure): boolean {
  return failure.kind === "fatal" ? !failure.isExhausted : failure.kind !== "transient";
}

function callsForMove({ failure, attempt }: ModelError, isTasksOwn: boolean): boolean {
  // A wrong key or name for the task's own model is for the person to put right.
  if (failure.kind !== "transient") return !(isTasksOwn && isRefusal(failure));
  if (failure.isAdjusted) return false;
  return attempt >= TRIES_BEFORE_MOVING || (failure.retryAfterMs ?? 0) > LONGEST_WAIT_IN_PLACE_MS;
}

function repliesIn(state: RunState): number {
  return currentConversation(state).entries.filter(({ role }) => role === "assistant").length;
}

/** The models that the conversation has left since its last reply. It returns to none, so it can't go in circles. */
export function justLeft(state: RunState): string[] {
  const { detour } = currentModel(state);
  return detour?.replies === repliesIn(state) ? detour.left : [];
}

/** The model that the conversation should go on with after a failed call. Null to stay with the one it has. */
export async function fallbackFor(context: EffectContext, error: ModelError): Promise<ModelChoice | null> {
  const { state, parts } = context;
  const { failure, attempt } = error;
  const model = currentModel(state);
  const name = modelName(model.ref);
  const isTasksOwn = name === modelName(state.model.ref);
  if (isScripted(model.ref) || !callsForMove(error, isTasksOwn)) return null;
  const connection = await parts.keychain.connectionFor({ owner: state.owner, model });
  const retryAfterMs = failure.kind === "transient" ? failure.retryAfterMs : null;
  if (!("missing" in connection) && !isRefusal(failure))
    parts.routing.health.failed({ connection, id: model.ref.id }, retryAfterMs);

  const candidates = await candidatesFor(context);
  if (!candidates.mayMove) return null;
  const left = [...justLeft(state), name];
  // A spare that does not work must not end a task which waiting for its own model would have saved.
  const isGivenUp = failure.kind !== "transient" || attempt >= MOST_ATTEMPTS;
  const lastResort = isGivenUp && !isTasksOwn ? state.model : null;
  const next = (await firstWorking(parts, candidates, left))?.choice ?? lastResort;
  return next && { ...next, detour: { left, replies: repliesIn(state) } };
}
