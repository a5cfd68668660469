import { type Dispatcher, fetch } from "undici";
import { z } from "zod";
import type { SearchHit } from "../ports/web.ts";

const MOST_HITS = 8;
const MOST_BRAVE_WORDS = 50;
const SNIPPET_CHARACTERS = 400;

export const SearchApi = z.enum(["searxng", "brave"]);

export interface SearchService {
  api: z.infer<typeof SearchApi>;
  url: string;
  key: string | null;
}

const Hit = z.object({
  url: z.string(),
  title: z.string(),
  content: z.string().nullish(),
  description: z.string().nullish(),
});
/** Some of SearXNG's results are tables with no address. */
const Hits = z
  .array(z.unknown())
  .transform((hits) => hits.flatMap((hit) => Hit.safeParse(hit).data ?? []))
  .default([]);
/** SearXNG lists its results at the top, and Brave under `web`. */
const Answer = z.object({
  results: Hits,
  web: z.object({ results: Hits }).optional(),
  unresponsive_engines: z.array(z.array(z.string())).catch([]),
});

const ADVICE: Record<string, string> = {
  "searxng 403": " Its settings.yml must list json under search.formats.",
  "brave 422": " Check PROOFLOOP_SEARCH_KEY.",
};

function requestOf({ api, url, key }: SearchService, q: string): { address: string; headers: Record<string, string> } {
  return api === "brave"
    ? {
        address: `${url}/res/v1/web/search?${new URLSearchParams({ q: q.split(/\s+/, MOST_BRAVE_WORDS).join(" "), text_decorations: "false" })}`,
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
    throw new Error(
      `The search service answered ${response.status}.${ADVICE[`${service.api} ${response.status}`] ?? ""}`,
    );
  }
  const { results, web, unresponsive_engines: failed } = Answer.parse(await response.json());
  // Otherwise an instance that its engines have shut out would look like a web with no answer.
  if (results.length === 0 && failed.length > 0) {
    const causes = failed.map((engine) => engine.join(": ")).join(", ");
    throw new Error(`Nothing was found, and some search engines failed (${causes.slice(0, SNIPPET_CHARACTERS)}).`);
  }
  return (web?.results ?? results).slice(0, MOST_HITS).map(({ url, title, content, description }) => ({
    url,
    title,
    snippet: (content ?? description ?? "").slice(0, SNIPPET_CHARACTERS),
  }));
}
