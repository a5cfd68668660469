import type { RunState } from "@proofloop/engine/core";
import { useEffect, useRef } from "react";
import { goTo, type Place, type SwarmPlace, WHOLE_SWARM } from "../place.ts";

/** Null unless the swarm view shows. Until the person opens something, it does from the swarm's start to the review. */
export function useSwarmPlace({ swarm, plan, wait, ended }: RunState, place: Place): SwarmPlace | null {
  const opened = swarm?.plan;
  const seen = useRef(opened);
  useEffect(() => {
    // Whoever was reading or editing the plan has no more use for it once it is being carried out.
    if (opened !== seen.current && place.path === null) goTo({ path: undefined });
    seen.current = opened;
  }, [opened, place.path]);
  if (!swarm) return null;
  const isCurrent = opened === plan && wait?.kind !== "review" && ended !== "complete";
  return place.swarm ?? (place.path === undefined && isCurrent ? WHOLE_SWARM : null);
}
