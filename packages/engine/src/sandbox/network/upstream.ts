import { once } from "node:events";
import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { authorityOf, type Target, targetOf } from "../../policy/hosts.ts";

const CONNECT_MS = 30_000;

/** The proxies that the worker itself must use. Their credentials stay in the worker. */
export interface Upstream {
  http: URL | null;
  https: URL | null;
  /** The entries of NO_PROXY. */
  bypass: string[];
}

export interface Route {
  target: Target;
  /** When set, the name is not looked up again, or it could lead elsewhere than where it was checked. */
  addresses: string[] | null;
  via: URL | null;
}

export function proxyFor(upstream: Upstream, scheme: "http" | "https", target: Target): URL | null {
  const names = [target.host, authorityOf(target)];
  const bypassed = upstream.bypass.some((entry) => {
    const suffix = entry.replace(/^\*?\./, "");
    return entry === "*" || names.some((name) => name === suffix || name.endsWith(`.${suffix}`));
  });
  return bypassed ? null : upstream[scheme];
}

function lookupAmong(addresses: string[] | null): { lookup?: LookupFunction; autoSelectFamily: true } {
  const all = addresses?.map((address) => ({ address, family: isIP(address) }));
  return { autoSelectFamily: true, lookup: all && ((_name, _options, done) => done(null, all)) };
}

function askProxy(via: URL, options: http.RequestOptions & { headers: http.OutgoingHttpHeaders }): ClientRequest {
  const login = Buffer.from(percentDecode(`${via.username}:${via.password}`)).toString("base64");
  const headers = { ...options.headers, ...(via.username ? { "proxy-authorization": `Basic ${login}` } : {}) };
  const { host, port } = targetOf(via);
  const servername = isIP(host) ? "" : host;
  return (via.protocol === "https:" ? https : http).request({
    ...options,
    host,
    port,
    servername,
    headers,
    agent: false,
  });
}

export async function dial({ target, addresses, via }: Route): Promise<Socket> {
  const signal = AbortSignal.timeout(CONNECT_MS);
  const authority = authorityOf(target);
  const attempt = via
    ? askProxy(via, { method: "CONNECT", path: authority, headers: { host: authority } }).end()
    : connect({ ...target, ...lookupAmong(addresses), allowHalfOpen: true, noDelay: true });
  try {
    const connected = await once(attempt, "connect", { signal });
    if (!via) return attempt as Socket;
    const [response, socket, head] = connected as [IncomingMessage, Socket, Buffer];
    socket.unshift(head);
    if (response.statusCode === 200) return socket;
    socket.destroy();
    throw new Error(`the worker's own proxy answered ${response.statusCode}`);
  } catch (error) {
    attempt.on("error", () => {}).destroy();
    throw error;
  }
}

export function request(
  route: Route,
  url: URL,
  options: { method?: string; headers: http.OutgoingHttpHeaders },
): ClientRequest {
  const path = url.pathname + url.search;
  if (route.via) return askProxy(route.via, { ...options, path: url.origin + path });
  return http.request({ ...options, ...route.target, ...lookupAmong(route.addresses), path, agent: false });
}
