import { Problem } from "@proofloop/engine/protocol";
import { errorResponse } from "./errors.ts";
import { ROUTES } from "./routes/index.ts";

const MATCHERS = ROUTES.map((route) => ({
  route,
  pattern: new RegExp(
    `^${route.is
      .replace(" ", " /api")
      .replaceAll(".", "\\.")
      .replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`,
  ),
}));

async function dispatch(request: Request): Promise<Response> {
  const line = `${request.method === "HEAD" ? "GET" : request.method} ${new URL(request.url).pathname}`;
  for (const { route, pattern } of MATCHERS) {
    const match = pattern.exec(line);
    if (!match) continue;
    const { id = "", agent = "", part = "", name = "" } = match.groups ?? {};
    return route.handle(request, { id, part, name, agent: decodeURIComponent(agent) });
  }
  throw new Problem("not_found", "There is no such route. The page /docs/api lists them.");
}

export async function handleRest(request: Request): Promise<Response> {
  const response = await dispatch(request).catch(errorResponse);
  if (!response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
  return response;
}
