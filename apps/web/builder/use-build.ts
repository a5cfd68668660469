import type { RunState } from "@proofloop/engine/core";
import { type LogLine, LogLines, SkillBuild } from "@proofloop/engine/protocol";
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { whileFailing } from "../client/refresh.ts";
import { read } from "../client/rest.ts";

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
    queryFn: () => read(buildPath(state), SkillBuild),
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: whileFailing,
  });
}

export function useLogs(state: RunState): LogLine[] {
  const { data } = useQuery({
    queryKey: ["skill logs", state.id, state.visit?.id, state.visit?.briefed, state.usage.output, state.ended],
    queryFn: async () => (await read(buildPath(state, "/logs"), LogLines)).lines,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return data ?? [];
}
