import type { RunState } from "@proofloop/engine/core";
import { useEffect, useRef } from "react";
import type { RunView } from "../log/run-view.ts";
import { goTo, type Place, WHOLE_SWARM, WHOLE_TEAM } from "../place.ts";
import { StatusStrip } from "../swarm/status-strip.tsx";
import { SwarmView } from "../swarm/swarm-view.tsx";
import { TeamStrip } from "../team/team-strip.tsx";
import { TeamView } from "../team/team-view.tsx";
import { type Crew, SWARM, TEAM } from "./crew.ts";

/** Whoever was reading or editing the plan has no more use for it once it is being carried out. */
function useLeavingPlan({ swarm }: RunState, { path }: Place): void {
  const opened = swarm?.plan;
  const seen = useRef(opened);
  useEffect(() => {
    if (opened !== seen.current && path === null) goTo({ path: undefined });
    seen.current = opened;
  }, [opened, path]);
}

/** Until the person opens something, a crew's view shows from its start to the review. */
export function useCrew(view: RunView, place: Place): Crew | null {
  const { swarm, loop, plan, wait, ended, cost } = view.state;
  useLeavingPlan(view.state, place);
  const showsUnasked = place.path === undefined && wait?.kind !== "review" && ended !== "complete";
  if (swarm) {
    return {
      ...SWARM,
      isShown: place.swarm !== null || (showsUnasked && swarm.plan === plan),
      view: <SwarmView view={view} swarm={swarm} place={place.swarm ?? WHOLE_SWARM} />,
      strip: <StatusStrip swarm={swarm} cost={cost} />,
    };
  }
  if (!loop) return null;
  return {
    ...TEAM,
    isShown: place.team !== null || showsUnasked,
    view: <TeamView view={view} loop={loop} place={place.team ?? WHOLE_TEAM} />,
    strip: <TeamStrip state={view.state} loop={loop} />,
  };
}
