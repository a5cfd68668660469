import { Webhook } from "standardwebhooks";
import { request } from "undici";
import type { PostedLetter } from "../ports/callbacks.ts";
import { isOutage, messageOf } from "../protocol/index.ts";
import type { Parts } from "../runtime/parts.ts";
import { createOutbound } from "../support/outbound.ts";
import { startRoutine } from "../support/routine.ts";
import { withTimeLimit } from "../support/time-limit.ts";
import { createEventReader } from "./event-reader.ts";
import { reportNews } from "./news.ts";
import { type Failure, nextTryMs } from "./next-try.ts";

const PAUSE_MS = 500;
const WATCHES_PER_ROUND = 100;
const LETTERS_AT_ONCE = 64;
/** A receiver with this many under way gets no more, so that one which hangs leaves places for the rest. */
const LETTERS_PER_RECEIVER = 4;
const AFTER_FAULT_MS = 60_000;
const ANSWER_MS = 15_000;
/** Once this has passed too, a letter whose worker has died is sent by another. */
const RECORDING_MS = 5000;
/** The least time between two letters of events about one run. */
const QUIET_MS = 5000;

/** Reports runs' news and sends the letters, signed as Standard Webhooks. Any number of workers may do so. */
export function startCourier(parts: Parts, secret: string): { stop(): Promise<void> } {
  const { store, log, logger, meter, addresses } = parts;
  const signer = new Webhook(secret);
  const dispatcherFor = createOutbound({});
  const eventsAfter = createEventReader(store.runs);
  const stopper = new AbortController();
  const underWay = new Map<Promise<void>, string>();
  const onFault = (error: unknown): void => logger.fault(error, "Sending callbacks");

  /** A redirect is not followed, since it could lead to an address that the policy refuses. */
  async function send({ id, url: address, body }: PostedLetter): Promise<Failure | null> {
    const [url, now] = [new URL(address), new Date()];
    const response = await request(url, {
      method: "POST",
      body,
      headers: {
        "content-type": "application/json",
        "user-agent": "Proofloop",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
        "webhook-signature": signer.sign(id, now, body),
      },
      dispatcher: await dispatcherFor(url, { publicOnly: !addresses.isTrusted(url) }),
      signal: withTimeLimit(stopper.signal, ANSWER_MS),
    });
    await response.body.dump();
    const { statusCode: status, headers } = response;
    return status < 300
      ? null
      : { cause: `It answered ${status}.`, status, retryAfter: headers["retry-after"]?.toString() };
  }

  async function deliver(letter: PostedLetter): Promise<void> {
    const failure = await send(letter).catch((error: unknown) => ({ cause: messageOf(error) }));
    const waitMs = failure && nextTryMs(letter, failure);
    const outcome = failure === null ? "received" : waitMs === null ? "dropped" : "retried";
    meter.callback(outcome);
    // Only the host, because the rest of a callback's URL often holds a secret.
    const about = { subject: letter.subject, receiver: letter.receiver, attempts: letter.attempts };
    if (failure) logger.info(`A callback was ${outcome}`, { ...about, failure: failure.cause });
    return waitMs === null ? store.callbacks.finish(letter, QUIET_MS) : store.callbacks.retry(letter, waitMs);
  }

  function busyReceivers(): string[] {
    const all = [...underWay.values()];
    return all.filter((receiver) => all.filter((other) => other === receiver).length >= LETTERS_PER_RECEIVER);
  }

  async function round(): Promise<void> {
    for (const watch of await store.callbacks.stale(WATCHES_PER_ROUND)) {
      await reportNews({ store, log, eventsAfter }, watch).catch((error: unknown) => {
        if (isOutage(error)) throw error;
        onFault(error);
        // It would otherwise stay at the head of the line.
        return store.callbacks.postpone(watch.runId, AFTER_FAULT_MS);
      });
    }
    const letters = await store.callbacks.take({
      limit: LETTERS_AT_ONCE - underWay.size,
      perReceiver: LETTERS_PER_RECEIVER,
      exceptReceivers: busyReceivers(),
      durationMs: ANSWER_MS + RECORDING_MS,
    });
    for (const letter of letters) {
      const delivery = deliver(letter)
        .then(rounds.poke, onFault)
        .finally(() => underWay.delete(delivery));
      underWay.set(delivery, letter.receiver);
    }
  }

  const rounds = startRoutine(round, { pauseMs: PAUSE_MS, onFault });
  return {
    async stop() {
      await rounds.stop();
      stopper.abort();
      await Promise.all(underWay.keys());
    },
  };
}
