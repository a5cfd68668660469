import type { RunState } from "@proofloop/engine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { client } from "../../client/api.ts";

/** Every file of the workspace: the base's, with the change laid over them. */
export function usePaths({ id, files, prepared }: RunState): {
  paths: string[] | null;
  error: Error | null;
  retry(): void;
} {
  const { data, error, refetch } = useQuery({
    queryKey: ["basePaths", id, prepared?.base.commit],
    queryFn: () => client.basePaths.query({ id }),
    enabled: prepared !== null,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const paths = useMemo(
    () => (data ? [...new Set([...data, ...files.keys()])].filter((path) => files.get(path)?.after !== null) : null),
    [data, files],
  );
  return { paths, error, retry: refetch };
}
