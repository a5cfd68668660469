import type { Comparison } from "@proofloop/engine/api";
import type { Hunk } from "@proofloop/engine/protocol";
import { queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { client, queryClient } from "../../client/api.ts";

type Blob = string | null | undefined;
type Key = (string | null)[];

/** Blobs never change, so a comparison is asked for once. */
export function comparisonQuery(id: string, from: Blob, to: Blob): UseQueryOptions<Comparison, Error, Comparison, Key> {
  const [before, after] = [from ?? null, to ?? null];
  return queryOptions({
    queryKey: ["comparison", id, before, after],
    queryFn: () => client.compare.query({ id, before, after }),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

export async function hunksBetween(taskId: string, from: Blob, to: Blob): Promise<Hunk[]> {
  return from === to ? [] : (await queryClient.fetchQuery(comparisonQuery(taskId, from, to))).hunks;
}

export function blobUrl(taskId: string, query: { blob: string; type?: string }): string {
  return `/api/agent/task/${taskId}/blob?${new URLSearchParams(query)}`;
}
