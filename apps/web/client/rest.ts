import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { z } from "zod";
import { queryClient } from "./api.ts";
import { request } from "./request.ts";

const REFRESH_MS = 2000;

/** What the REST API has at `path`, kept fresh. */
export function useRest<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  { enabled = true } = {},
): UseQueryResult<z.output<Schema>> {
  return useQuery({
    queryKey: ["rest", path],
    queryFn: async (): Promise<z.output<Schema>> => schema.parse(await (await request(`/api${path}`)).json()),
    enabled,
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData as undefined | (() => undefined),
  });
}

/** Resolves once all that is shown of the REST API has been read again. */
export async function send(method: "POST" | "PATCH" | "DELETE", path: string, body: object = {}): Promise<unknown> {
  const headers = { "content-type": "application/json" };
  const answer = await (await request(`/api${path}`, { method, headers, body: JSON.stringify(body) })).json();
  await queryClient.invalidateQueries({ queryKey: ["rest"] });
  return answer;
}
