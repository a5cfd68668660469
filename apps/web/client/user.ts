import { isTrustedAs, OWNER, type TrustLevel, type User } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import { api } from "./api.ts";

export const TRUST_MEANINGS: Record<TrustLevel, string> = {
  observer: "Can't start or steer work.",
  planner: "Can't start or steer work.",
  builder: "Can start work, push branches and open pull requests.",
  shipper: "Can start work, push branches, and open and merge pull requests.",
};

/** Only for what a page offers. The engine decides what is allowed. */
function useUser(): User | undefined {
  return useQuery(api.overview.queryOptions()).data?.user;
}

export function useIsOwner(): boolean {
  return useUser()?.id === OWNER.id;
}

export function useIsTrustedAs(level: TrustLevel): boolean {
  const user = useUser();
  return user !== undefined && isTrustedAs(user, level);
}
