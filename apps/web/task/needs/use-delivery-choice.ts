import { currentProof, type RunState } from "@proofloop/engine/core";
import { CommitMessage, type DeliveryChoice, type DeliveryOffer, type DeliveryWay } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { client } from "../../client/api.ts";
import { whileFailing } from "../../client/refresh.ts";
import { useStoredText } from "../../client/storage.ts";

/** Goes before a stored draft, so that an emptied message differs from one that was never edited. */
const EDITED = "=";

export interface Choosing {
  /** Undefined until it has loaded. */
  offer: DeliveryOffer | undefined;
  error: { message: string } | null;
  way: DeliveryWay | undefined;
  setWay(way: DeliveryWay): void;
  /** Null while the message is the default. */
  draft: string | null;
  setDraft(draft: string | null): void;
  wayObstacle: string | null;
  messageFault: string | null;
  /** What an approval sends. Null while the page could not show what that would do, or knows it to be refused. */
  choice: DeliveryChoice | null;
}

/** How the person wants the change delivered. It survives a reload, and each commit gets a fresh message. */
export function useDeliveryChoice(state: RunState): Choosing {
  const { id } = state;
  const { data: offer, error } = useQuery({
    queryKey: ["deliveryOffer", id, state.wait?.id, state.checkpoint, currentProof(state)?.verdict],
    queryFn: () => client.deliveryOffer.query({ id }),
    placeholderData: keepPreviousData,
    refetchInterval: whileFailing,
  });
  const [storedWay, setWay] = useStoredText(`delivery-way:${id}`);
  const [stored, store] = useStoredText(`commit-message:${id}:${state.deliveredCommit}`);
  const chosen = offer?.ways.find(({ as }) => as === (storedWay || offer.as));
  const draft = stored === "" ? null : stored.slice(EDITED.length);
  const message = chosen?.as === "patch" || !draft?.trim() ? undefined : draft;
  const messageFault = CommitMessage.optional().safeParse(message).error?.issues[0]?.message ?? null;
  const wayObstacle = chosen?.obstacle ?? null;
  const isBarred = offer ? Boolean(messageFault || wayObstacle || offer.unresolved.length > 0) : storedWay !== "";
  return {
    offer,
    error,
    way: chosen?.as,
    setWay,
    draft,
    setDraft: (text) => store(text === null || text === offer?.message ? "" : EDITED + text),
    wayObstacle,
    messageFault,
    choice: isBarred ? null : { as: chosen?.as, message },
  };
}
