import type { RunState } from "@proofloop/engine/core";
import { SkillBuild } from "@proofloop/engine/protocol";
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { request } from "../client/request.ts";

const RETRY_MS = 2000;

export interface BuildProps {
  state: RunState;
  build: SkillBuild;
}

export function buildPath({ id }: RunState, rest = ""): string {
  return `/agent/task/${id}/skill${rest}`;
}

/** Read again whenever the log shows that a step or a file has moved on. */
export function useBuild(state: RunState): UseQueryResult<SkillBuild> {
  return useQuery({
    queryKey: ["rest", buildPath(state), state.checkpoint, state.visit?.id, state.ended],
    queryFn: async () => SkillBuild.parse(await (await request(`/api${buildPath(state)}`)).json()),
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: (query) => query.state.error !== null && RETRY_MS,
  });
}
