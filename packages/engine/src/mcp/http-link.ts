import { setTimeout as sleep } from "node:timers/promises";
import {
  type FetchLike,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { fetchOnce } from "../support/fetch-once.ts";
import { createOutbound } from "../support/outbound.ts";
import { type Link, MOST_ANSWER_BYTES } from "./link.ts";
import type { Way } from "./server.ts";

const FAREWELL_MS = 1000;
/** A server may name any pause before a broken stream is taken up again, even none. */
const SHORTEST_PAUSE_MS = 1000;

// A call's own limit is the only one on time.
const dispatcherFor = createOutbound({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MOST_ANSWER_BYTES });

/** The client follows a redirect only within the origin, and then through here again. */
function guardedFetch(isPublicOnly: (url: URL) => boolean): FetchLike {
  return async (input, init = {}) => {
    const url = new URL(input);
    return fetchOnce(url, init, await dispatcherFor(url, { publicOnly: isPublicOnly(url) }));
  };
}

/** A conversation's tools never change, so the stream for a server's own news is not opened. */
function withoutNews(fetch: FetchLike): FetchLike {
  return async (url, init) =>
    init?.method === "GET" && !new Headers(init.headers).has("last-event-id")
      ? new Response(null, { status: 405 })
      : fetch(url, init);
}

function sseLink(transport: SSEClientTransport): Link {
  // The session lives on its one stream. Left alone, the library would open another, on which no handshake was made.
  transport.onerror = (error) => void (error instanceof SseError && setImmediate(() => transport.close()));
  return { transport, end: async () => "" };
}

/** The library would wait out the call's whole time limit for an answer that can no longer come. */
function closeWhenUnanswered(transport: StreamableHTTPClientTransport): void {
  const send = transport.send.bind(transport);
  const awaited = new Set<unknown>();
  transport.onmessage = (message) => void ("method" in message || awaited.delete(message.id));
  transport.send = (message, options) => {
    if (!("method" in message && "id" in message)) return send(message, options);
    awaited.add(message.id);
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      if (awaited.has(message.id)) void transport.close();
    };
    return send(message, { ...options, onRequestStreamEnd });
  };
}

export function httpLink(
  { type, url, headers }: Exclude<Way, { type: "stdio" }>,
  isPublicOnly: (url: URL) => boolean,
): Link {
  const [fetch, requestInit] = [guardedFetch(isPublicOnly), { headers }];
  if (type === "sse") return sseLink(new SSEClientTransport(new URL(url), { fetch, requestInit }));
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    fetch: withoutNews(fetch),
    requestInit,
    reconnectionScheduler(reconnect, delay) {
      const timer = setTimeout(reconnect, Math.max(delay, SHORTEST_PAUSE_MS));
      return () => clearTimeout(timer);
    },
  });
  closeWhenUnanswered(transport);
  return {
    transport,
    async end() {
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(FAREWELL_MS, null, { ref: false })]);
      return "";
    },
  };
}
