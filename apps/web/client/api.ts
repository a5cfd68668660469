import { QueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpBatchStreamLink, httpSubscriptionLink, splitLink } from "@trpc/client";
import { createTRPCOptionsProxy } from "@trpc/tanstack-react-query";
import type { AppRouter } from "../server/trpc/router.ts";
import { request } from "./request.ts";

const url = "/api/trpc";

export const client = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: ({ type }) => type === "subscription",
      true: httpSubscriptionLink({ url }),
      false: httpBatchStreamLink({ url, fetch: request, maxItems: 10 }),
    }),
  ],
});

// The server is often on this very machine, so the browser's idea of being offline says nothing about it.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode: "always", retry: false }, mutations: { networkMode: "always", gcTime: 0 } },
});

export const api = createTRPCOptionsProxy<AppRouter>({ client, queryClient });

export function refreshOverview(): Promise<void> {
  return queryClient.invalidateQueries(api.overview.queryFilter());
}
