import { randomBytes } from "node:crypto";
import type { z } from "zod";
import { createSealer, type Sealer } from "../keys/sealing.ts";
import type { Unsubscribe } from "../ports/queue.ts";
import type { Store } from "../ports/store.ts";
import { isOutage } from "../protocol/index.ts";
import type { Parts } from "./parts.ts";

export const HELLO_MS = 2000;
/** After this long without a word, each side takes the other for gone. */
export const SILENCE_MS = 10_000;

export interface Line<Message> {
  /** Gives the number of processes that listen, or null in an outage. */
  send(message: Message): Promise<number | null>;
  /** As the queue's, the listener gets null when it starts to hear, and whenever it may have missed a message. */
  listen(listener: (message: Message | null) => void): Unsubscribe;
}

export type LineParts = Pick<Parts, "store" | "queue" | "logger">;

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

/** Messages between a web server and a worker, through the queue. */
export function sealedLine<Message>(parts: LineParts, topic: string, schema: z.ZodType<Message>): Line<Message> {
  const { store, queue, logger } = parts;
  function report(error: unknown): null {
    if (!isOutage(error)) logger.fault(error, "A line to a sandbox");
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
