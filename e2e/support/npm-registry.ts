import { createServer, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { type Loopback, onLoopback } from "@proofloop/engine/testing/loopback.ts";
import { z } from "zod";

const AuditRequest = z.record(z.string(), z.array(z.string()));

async function answer(request: IncomingMessage, name: string, origin: string): Promise<object | null> {
  if (request.method === "GET" && request.url === `/${name}`) {
    const release = (version: string): object => ({ name, version, dist: { tarball: `${origin}/${version}.tgz` } });
    return {
      name,
      "dist-tags": { latest: "2.0.0" },
      versions: { "1.0.0": release("1.0.0"), "2.0.0": release("2.0.0") },
    };
  }
  if (request.method !== "POST" || request.url !== "/-/npm/v1/security/advisories/bulk") return null;
  const body = await buffer(request);
  const asked = AuditRequest.parse(JSON.parse(String(request.headers["content-encoding"] ? gunzipSync(body) : body)));
  const advisory = { id: 1, url: `${origin}/1`, title: "Overflow", severity: "high", vulnerable_versions: "<2.0.0" };
  return asked[name]?.includes("1.0.0") ? { [name]: [advisory] } : {};
}

/** An npm registry on loopback that describes one package, whose 1.0.0 is outdated and vulnerable. It has no files. */
export async function startNpmRegistry(name: string): Promise<Loopback> {
  const server = createServer(async (request, response) => {
    const body = await answer(request, name, registry.url);
    response.writeHead(body ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(body ?? {}));
  });
  const registry: Loopback = await onLoopback(server);
  return registry;
}
