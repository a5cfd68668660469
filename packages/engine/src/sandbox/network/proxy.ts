import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { type Duplex, pipeline } from "node:stream";
import { authorityOf, parseHost, type Target, targetOf } from "../../policy/hosts.ts";
import { messageOf } from "../../protocol/index.ts";
import { splice } from "../../support/tunnels.ts";
import { type Allowlist, admit } from "./hosts.ts";
import { dial, proxyFor, type Route, request, type Upstream } from "./upstream.ts";

const MAX_REFUSED_HOSTS = 20;
const LOOPBACK = ["localhost", "127.0.0.1"];
const HOP_HEADERS = /^(proxy-.*|connection|keep-alive|upgrade|te)$/;

export interface SandboxProxy {
  /** The trusted ports of the worker's loopback address. Programs never ask a proxy for those. */
  forwardedPorts: number[];
  /** Serves a connection to a forwarded port or, with null, to the proxy. */
  accept(stream: Duplex, port: number | null): void;
  watchRefusals(): { hosts: Set<string>; stop(): void };
}

interface Denial {
  status: number;
  text: string;
}

const MALFORMED: Denial = { status: 400, text: "This proxy takes http: URLs and CONNECT to host:port." };

function unreachable(target: Target, error: unknown): Denial {
  return { status: 502, text: `Proofloop could not reach ${authorityOf(target)}: ${messageOf(error)}` };
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

function denyRequest(response: ServerResponse, { status, text }: Denial): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { "content-type": "text/plain" }).end(`${text}\n`);
}

/** Clients hide the body of a refused CONNECT, and some show its status line. */
function denyTunnel(stream: Duplex, { status, text }: Denial): void {
  const line = text.replace(/[^ -~]/g, " ");
  const head = `HTTP/1.1 ${status} ${line}\r\ncontent-length: ${line.length}\r\nconnection: close\r\n\r\n`;
  stream.resume().end(head + line);
}

function forward(route: Route, incoming: IncomingMessage, response: ServerResponse): void {
  const url = new URL(incoming.url ?? "");
  const headers = { ...endToEnd(incoming.headers), host: url.host };
  const outgoing = request(route, url, { method: incoming.method, headers });
  outgoing.on("error", (error) => denyRequest(response, unreachable(route.target, error)));
  outgoing.on("response", (answer) => {
    const status = answer.statusCode ?? 0;
    response.writeHead(status >= 200 ? status : 502, endToEnd(answer.headers));
    pipeline(answer, response, () => {});
  });
  response.on("close", () => outgoing.destroy());
  incoming.pipe(outgoing);
}

/** One sandbox's only way out. It listens on no port: its connections come through the runner. */
export function createProxy(allowlist: Allowlist, upstream: Upstream): SandboxProxy {
  const watchers = new Set<Set<string>>();
  const forwarded = new Map(
    allowlist.trusted.flatMap(({ host, port }) => (port && LOOPBACK.includes(host) ? [[port, { host, port }]] : [])),
  );

  async function routeTo(target: Target, scheme: "http" | "https"): Promise<Route | Denial> {
    const admission = await admit(allowlist, target);
    if ("addresses" in admission) return { ...admission, target, via: proxyFor(upstream, scheme, target) };
    const name = [80, 443].includes(target.port) ? target.host : authorityOf(target);
    for (const hosts of watchers) if (hosts.size < MAX_REFUSED_HOSTS) hosts.add(name);
    return { status: 403, text: admission.refusal };
  }

  async function serveRequest(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = URL.parse(incoming.url ?? "");
    if (url?.protocol !== "http:" || !parseHost(url.host)) return denyRequest(response, MALFORMED);
    const route = await routeTo(targetOf(url), "http");
    if ("status" in route) denyRequest(response, route);
    else if (!incoming.socket.destroyed) forward(route, incoming, response);
  }

  async function serveTunnel(incoming: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    const rule = parseHost(incoming.url ?? "");
    if (!rule?.port) return denyTunnel(stream, MALFORMED);
    const route = await routeTo({ host: rule.host, port: rule.port }, "https");
    if ("status" in route) return denyTunnel(stream, route);
    try {
      const socket = await dial(route);
      stream.write("HTTP/1.1 200 Connection established\r\n\r\n");
      socket.write(head);
      splice(stream, socket);
    } catch (error) {
      denyTunnel(stream, unreachable(route.target, error));
    }
  }

  const server = createServer();
  server.on("request", (incoming, response) => serveRequest(incoming, response).catch(() => response.destroy()));
  server.on("connect", (incoming, stream, head) => serveTunnel(incoming, stream, head).catch(() => stream.destroy()));

  return {
    forwardedPorts: [...forwarded.keys()],
    accept(stream, port) {
      if (stream.destroyed) return;
      if (port === null) return void server.emit("connection", stream);
      const target = forwarded.get(port);
      if (!target) return void stream.destroy();
      dial({ target, addresses: null, via: null }).then(
        (socket) => splice(stream, socket),
        () => stream.destroy(),
      );
    },
    watchRefusals() {
      const hosts = new Set<string>();
      watchers.add(hosts);
      return { hosts, stop: () => void watchers.delete(hosts) };
    },
  };
}
