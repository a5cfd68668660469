import { currentModel } from "../../core/state.ts";
import type { Connection } from "../../ports/models.ts";
import type { EventBody } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";

/**
 * The connection for the conversation's model, or the event that follows from having none. Only the task's own
 * provider is waited for, because that is where a key given on resuming goes.
 */
export async function connect({ state, parts }: EffectContext): Promise<Connection | { instead: EventBody }> {
  const model = currentModel(state);
  const connection = await parts.keychain.connectionFor({ owner: state.owner, model });
  if (!("missing" in connection)) return connection;
  const { provider } = model.ref;
  return {
    instead:
      provider === state.model.ref.provider
        ? { type: "wait_opened", wait: { kind: "key", reason: connection.missing } }
        : { type: "model_fell_back", model: state.model, reason: `${provider} is no longer connected.` },
  };
}
