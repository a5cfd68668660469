import { randomBytes } from "node:crypto";
import { z } from "zod";
import { createSealer, type Sealer } from "../../keys/sealing.ts";
import type { Unsubscribe } from "../../ports/queue.ts";
import type { Store } from "../../ports/store.ts";
import { isOutage, TerminalNews, TerminalRequest } from "../../protocol/index.ts";
import type { Parts } from "../parts.ts";

// The queue may lose a message. So a worker gives each viewer a ticket, both sides count what they send under it, and
// a gap voids it: the page then gets whole screens again. A recorded message is of no use later, for the same reason.

export const HELLO_MS = 2000;
/** After this long without a word, each side takes the other for gone. */
export const SILENCE_MS = 10_000;

const Counted = z.object({ ticket: z.string(), count: z.int() });

const ToWorker = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), viewer: z.string(), ticket: z.string().nullable() }),
  z.object({ type: z.literal("bye"), viewer: z.string() }),
  Counted.extend({ type: z.literal("request"), viewer: z.string(), request: TerminalRequest }),
]);
export type ToWorker = z.infer<typeof ToWorker>;

/** The first under a ticket has count 0 and lists the shells. */
const ToViewer = Counted.extend({ news: z.union([TerminalNews, z.enum(["still_here", "leaving"])]) });
export type ToViewer = z.infer<typeof ToViewer>;

export interface Line<Message> {
  /** Gives the number of processes that listen, or null in an outage. */
  send(message: Message): Promise<number | null>;
  /** As the queue's, the listener gets null when it starts to hear, and whenever it may have missed a message. */
  listen(listener: (message: Message | null) => void): Unsubscribe;
}

type LineParts = Pick<Parts, "store" | "queue" | "logger">;

const sealers = new WeakMap<Store, Promise<Sealer>>();

/** People type passwords into shells. The key is in the database, so Redis can neither read keys nor press them. */
function sealerOf(store: Store): Promise<Sealer> {
  const known = sealers.get(store);
  if (known) return known;
  const made = store.settings.setOnce("terminal-key", randomBytes(32).toString("base64")).then(createSealer);
  sealers.set(store, made);
  made.catch(() => sealers.delete(store));
  return made;
}

function sealedLine<Message>(parts: LineParts, topic: string, schema: z.ZodType<Message>): Line<Message> {
  const { store, queue, logger } = parts;
  function report(error: unknown): null {
    if (!isOutage(error)) logger.fault(error, "A terminal");
    return null;
  }
  return {
    send: (message) =>
      sealerOf(store)
        .then(({ seal }) => queue.publish(topic, seal(JSON.stringify(message), topic).toString("base64")))
        .catch(report),
    listen(listener) {
      let isListening = true;
      const unsubscribe = queue.subscribe(topic, (sealed) => {
        if (sealed === null) return void (isListening && listener(null));
        sealerOf(store)
          .then(({ open }) => {
            const text = open(Buffer.from(sealed, "base64"), topic);
            if (text !== null && isListening) listener(schema.parse(JSON.parse(text)));
          })
          .catch(report);
      });
      return () => {
        isListening = false;
        unsubscribe();
      };
    },
  };
}

/** To whichever worker holds the run. */
export const workerLine = (parts: LineParts, runId: string): Line<ToWorker> =>
  sealedLine(parts, `shells:${runId}`, ToWorker);

export const viewerLine = (parts: LineParts, viewer: string): Line<ToViewer> =>
  sealedLine(parts, `viewer:${viewer}`, ToViewer);
