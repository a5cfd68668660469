import type { RunState } from "@proofloop/engine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { client, queryClient } from "../../client/api.ts";
import type { PathSource } from "../../ui/prompt/prompt-box.tsx";

function basePaths(id: string, commit: string | null | undefined): PathSource {
  return {
    queryKey: ["basePaths", id, commit],
    queryFn: () => client.basePaths.query({ id }),
    staleTime: Number.POSITIVE_INFINITY,
  };
}

/** Every file of the workspace: the base's, with the change laid over them. */
export function usePaths({ id, files, prepared }: RunState): {
  paths: string[] | null;
  error: Error | null;
  retry(): void;
} {
  const { data, error, refetch } = useQuery({ ...basePaths(id, prepared?.base.commit), enabled: prepared !== null });
  const paths = useMemo(
    () => (data ? [...new Set([...data, ...files.keys()])].filter((path) => files.get(path)?.after !== null) : null),
    [data, files],
  );
  return { paths, error, retry: refetch };
}

/** The task's files as they are now, the changed ones first. */
export function pathsOf({ id, prepared, files, checkpoint }: RunState): PathSource | string {
  if (!prepared) return "The task has not read its repository yet.";
  const { commit } = prepared.base;

  return {
    queryKey: ["mentions", id, commit, checkpoint],
    staleTime: Number.POSITIVE_INFINITY,
    async queryFn() {
      const base = await queryClient.fetchQuery(basePaths(id, commit));
      const changed = [...files.values()].flatMap(({ path, after }) => (after ? [path] : []));
      return [...changed, ...base.filter((path) => !files.has(path))];
    },
  };
}
