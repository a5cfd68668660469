import { type RunState, statusOf } from "@proofloop/engine/core";
import { isAtRest, Live, NOTHING_LIVE } from "@proofloop/engine/protocol";
import { useRest } from "../../client/rest.ts";

/** What runs in the sandbox, or undefined until that is known. Unless the person is watching, it is asked only while an agent may have started something. */
export function useLive(state: RunState, { isWatching }: { isWatching: boolean }): Live | undefined {
  const mayRun = !isAtRest(statusOf(state)) && [...state.conversations.values()].some(({ ranCommands }) => ranCommands);
  const enabled = isWatching || mayRun;
  const { data } = useRest(`/agent/task/${state.id}/live?watching=${isWatching}`, Live, { enabled });
  return enabled ? data : NOTHING_LIVE;
}
