import { existsSync } from "node:fs";
import type { RequestListener, Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { assetPath } from "@proofloop/engine/assets";
import { getHost } from "./host.ts";
import { handleRest } from "./rest/dispatch.ts";

const REST_PATH = /^\/api\/(?!trpc\/)/;
/** The pages have theirs in next.config.mjs. */
const REST_HEADERS = new Map([
  ["content-security-policy", "default-src 'none'; frame-ancestors 'none'"],
  ["cross-origin-resource-policy", "same-origin"],
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
]);

async function loadPages(httpServer: Server, dev: boolean): Promise<RequestListener> {
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  // The package's main entry would declare Next's global types for the whole engine.
  const { default: next } = await import("next/dist/server/next.js");
  const app = next({ dev, dir: assetPath("apps", "web"), httpServer });
  await app.prepare();
  return app.getRequestHandler();
}

/** Next serves the pages and tRPC. It doubles the cost of a request, so REST goes round it, and it waits for a browser. */
export function restAndPages(httpServer: Server, dev: boolean): RequestListener {
  const rest = getRequestListener(handleRest, { overrideGlobalObjects: false });
  let pages: Promise<RequestListener> | undefined;
  return (request, response) => {
    if (REST_PATH.test(request.url ?? "")) return void rest(request, response.setHeaders(REST_HEADERS));
    const refuse = (text: string): void => void response.writeHead(503, { "content-type": "text/plain" }).end(text);
    if (!dev && !existsSync(assetPath("apps", "web", ".next", "BUILD_ID"))) {
      return refuse("The pages are not built. Run `npm run build` in the clone, and reload.");
    }
    pages ??= loadPages(httpServer, dev);
    pages.then(
      (handle) => handle(request, response),
      (error: unknown) => {
        getHost().reportFault(error);
        refuse("The pages could not be loaded. The server's output has the cause.");
      },
    );
  };
}
