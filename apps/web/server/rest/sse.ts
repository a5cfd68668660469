import type { PublicEvent } from "@proofloop/engine/protocol";
import { getHost } from "../host.ts";

/** Proxies close a connection that stays silent for a minute or so. */
const KEEP_ALIVE_MS = 15_000;

/** Streams events until they end or the client hangs up. They are read only as fast as the client takes them. */
export function eventStream(
  open: (signal: AbortSignal) => AsyncIterable<PublicEvent>,
  headers: Record<string, string>,
): Response {
  const hangUp = new AbortController();
  const events = open(hangUp.signal)[Symbol.asyncIterator]();
  let keepAlive: NodeJS.Timeout;
  const text = new ReadableStream<string>({
    start(controller) {
      // Headers leave with the first bytes, and a client that is up to date would otherwise wait for them.
      controller.enqueue(": open\n\n");
      keepAlive = setInterval(() => controller.enqueue(": alive\n\n"), KEEP_ALIVE_MS);
    },
    async pull(controller) {
      try {
        const { done, value } = await events.next();
        if (hangUp.signal.aborted) return;
        if (!done) {
          const { id, type, timestamp, data } = value;
          return controller.enqueue(`id: ${id}\ndata: ${JSON.stringify({ type, timestamp, data })}\n\n`);
        }
        controller.close();
      } catch (error) {
        if (!hangUp.signal.aborted) getHost().reportFault(error);
        controller.error(new Error("The event stream failed."));
      }
      clearInterval(keepAlive);
    },
    async cancel() {
      clearInterval(keepAlive);
      hangUp.abort();
      await events.return?.();
    },
  });
  return new Response(text.pipeThrough(new TextEncoderStream()), {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
      ...headers,
    },
  });
}
