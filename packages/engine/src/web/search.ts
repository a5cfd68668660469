import { type Dispatcher, fetch } from "undici";
import { z } from "zod";
import type { SearchHit } from "../ports/web.ts";

const MOST_HITS = 8;
const SNIPPET_CHARACTERS = 400;

export const SearchApi = z.enum(["searxng", "brave"]);

export interface SearchService {
  api: z.infer<typeof SearchApi>;
  url: string;
  key: string | null;
}

const Hits = z
  .array(
    z.object({ url: z.string(), title: z.string(), content: z.string().nullish(), description: z.string().nullish() }),
  )
  .default([]);
/** SearXNG lists its results at the top, and Brave under `web`. */
const Answer = z.object({ results: Hits, web: z.object({ results: Hits }).optional() });

function requestOf({ api, url, key }: SearchService, q: string): { address: string; headers: Record<string, string> } {
  return api === "brave"
    ? {
        address: `${url}/res/v1/web/search?${new URLSearchParams({ q, text_decorations: "false" })}`,
        headers: { "x-subscription-token": key ?? "" },
      }
    : {
        address: `${url}/search?${new URLSearchParams({ q, format: "json" })}`,
        headers: key ? { authorization: `Bearer ${key}` } : {},
      };
}

export async function search(
  service: SearchService,
  query: string,
  way: { signal: AbortSignal; dispatcher: Dispatcher },
): Promise<SearchHit[]> {
  const { address, headers } = requestOf(service, query);
  const response = await fetch(address, {
    ...way,
    headers: { ...headers, accept: "application/json" },
    redirect: "error",
  });
  if (!response.ok) {
    await response.body?.cancel();
    const isFormatOff = service.api === "searxng" && response.status === 403;
    throw new Error(
      `The search service answered ${response.status}.${isFormatOff ? " Its settings.yml must list json under search.formats." : ""}`,
    );
  }
  const { results, web } = Answer.parse(await response.json());
  return (web?.results ?? results).slice(0, MOST_HITS).map(({ url, title, content, description }) => ({
    url,
    title,
    snippet: (content ?? description ?? "").slice(0, SNIPPET_CHARACTERS),
  }));
}
