import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const SEARCH_KEY = "made-up-search-key-0123456789";

export interface Page {
  status?: number;
  headers?: Record<string, string>;
  body?: string;
}

/** Pages on loopback, with a search over them in SearXNG's format and in Brave's. */
export interface WebStandIn {
  url: string;
  close(): Promise<void>;
}

export async function startWeb(pages: Record<string, Page>): Promise<WebStandIn> {
  function answer({ pathname, searchParams }: URL, key: unknown): Page {
    if (pathname !== "/search" && pathname !== "/res/v1/web/search") return pages[pathname] ?? { status: 404 };
    const query = searchParams.get("q")?.toLowerCase();
    if (!query) return { status: 400 };
    const found = Object.entries(pages).filter(([, { body }]) => body?.toLowerCase().includes(query));
    const hits = (field: string): object[] => found.map(([path]) => ({ url: url + path, title: path, [field]: query }));
    const json = (value: object): Page => ({
      headers: { "content-type": "application/json" },
      body: JSON.stringify(value),
    });
    if (pathname === "/search")
      return searchParams.get("format") === "json" ? json({ results: hits("content") }) : { body: "<p>Results</p>" };
    return key === SEARCH_KEY ? json({ web: { results: hits("description") } }) : { status: 422 };
  }

  const server = createServer((request, response) => {
    const page = answer(new URL(request.url ?? "", url), request.headers["x-subscription-token"]);
    response.writeHead(page.status ?? 200, { "content-type": "text/html", ...page.headers }).end(page.body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
