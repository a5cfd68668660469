import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { z } from "zod";
import { queryClient } from "./api.ts";
import { callRest } from "./request.ts";

const REFRESH_MS = 2000;

export async function read<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>> {
  return schema.parse(await callRest("GET", path));
}

/** What the REST API has at `path`, kept fresh. */
export function useRest<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  { enabled = true } = {},
): UseQueryResult<z.output<Schema>> {
  return useQuery({
    queryKey: ["rest", path],
    queryFn: () => read(path, schema),
    enabled,
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData as undefined | (() => undefined),
  });
}

/** Resolves once all that is shown of the REST API has been read again. */
export async function send(method: "POST" | "PATCH" | "DELETE", path: string, body?: object): Promise<unknown> {
  const answer = await callRest(method, path, body);
  await queryClient.invalidateQueries({ queryKey: ["rest"] });
  return answer;
}
