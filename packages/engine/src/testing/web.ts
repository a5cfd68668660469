import { createServer } from "node:http";
import { type Loopback, onLoopback } from "./loopback.ts";

export const SEARCH_KEY = "made-up-search-key-0123456789";

export interface Page {
  status?: number;
  headers?: Record<string, string>;
  body?: string;
}

const json = (value: object): Page => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});

/** Pages on loopback, with a search over them in SearXNG's format and in Brave's. */
export async function startWeb(pages: Record<string, Page>): Promise<Loopback> {
  function answer({ pathname, searchParams }: URL, key: unknown): Page {
    const own = pages[pathname];
    if (own || (pathname !== "/search" && pathname !== "/res/v1/web/search")) return own ?? { status: 404 };
    const query = searchParams.get("q")?.toLowerCase();
    if (!query) return { status: 400 };
    const found = Object.entries(pages).filter(([, { body }]) => body?.toLowerCase().includes(query));
    const hits = (field: string): object[] =>
      found.map(([path]) => ({ url: web.url + path, title: path, [field]: query }));
    if (pathname === "/search") {
      const table = { url: null, title: "", kvmap: { query } };
      const results = { results: [table, ...hits("content")], unresponsive_engines: [] };
      return searchParams.get("format") === "json" ? json(results) : { body: "<p>Results</p>" };
    }
    const isTaken = key === SEARCH_KEY && query.length <= 400 && query.split(/\s+/).length <= 50;
    return isTaken ? json({ web: { results: hits("description") } }) : { status: 422 };
  }

  const web: Loopback = await onLoopback(
    createServer((request, response) => {
      const page = answer(new URL(request.url ?? "", web.url), request.headers["x-subscription-token"]);
      response.writeHead(page.status ?? 200, { "content-type": "text/html", ...page.headers }).end(page.body);
    }),
  );
  return web;
}
