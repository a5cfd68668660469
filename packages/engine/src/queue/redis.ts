import { Queue as JobQueue, Worker } from "bullmq";
import { Redis } from "ioredis";
import type { Queue } from "../ports/queue.ts";
import { messageOf, Problem } from "../protocol/index.ts";
import { Topics } from "./topics.ts";

const WAKE_UPS = "wake";
const COMMAND_MS = 5000;

/** An outage is reported once, by the connection that sends. A lost hint needs no report: the sweep makes it good. */
function ignore(): void {}

function unreachable(error: unknown): Problem {
  return new Problem(
    "unavailable",
    `Redis can't be reached (${messageOf(error)}). Check that it is running, and PROOFLOOP_REDIS_URL.`,
  );
}

/** Fails at once while Redis is away, where ioredis would keep each command for later. */
async function connectSender(url: string, onOutage: (problem: Problem) => void): Promise<Redis> {
  const sender = new Redis(url, { lazyConnect: true, enableOfflineQueue: false, commandTimeout: COMMAND_MS });
  let cause: unknown;
  sender.on("error", (error) => {
    cause = error;
  });
  await sender.connect().catch((error: unknown) => {
    sender.disconnect();
    throw unreachable(cause ?? error);
  });
  let isUp = true;
  sender.on("ready", () => {
    isUp = true;
  });
  return sender.on("reconnecting", () => {
    if (isUp) onOutage(unreachable("the connection closed"));
    isUp = false;
  });
}

/** `prefix` keeps installations that share a Redis apart, since channels ignore its database numbers. */
export async function openRedisQueue(
  url: string,
  { prefix, onOutage }: { prefix: string; onOutage(problem: Problem): void },
): Promise<Queue> {
  const sender = await connectSender(url, onOutage);
  const jobs = new JobQueue(WAKE_UPS, { connection: sender, prefix }).on("error", ignore);
  const topics = new Topics();
  const channelOf = (topic: string): string => `${prefix}:${topic}`;

  const receiver = new Redis(url, { enableOfflineQueue: false, autoResubscribe: false }).on("error", ignore);
  const listenTo = (channel: string): void =>
    void receiver.subscribe(channel).then(() => topics.tell(channel, null), ignore);
  receiver.on("message", (channel, message) => topics.tell(channel, message));
  receiver.on("ready", () => topics.names().forEach(listenTo));

  return {
    wake(runId) {
      const options = {
        deduplication: { id: runId, keepLastIfActive: true },
        removeOnComplete: true,
        removeOnFail: true,
      };
      jobs.add(WAKE_UPS, { runId }, options).catch(ignore);
    },

    onWake(listener) {
      const connection = new Redis(url, { maxRetriesPerRequest: null }).on("error", ignore);
      const worker = new Worker(WAKE_UPS, async () => listener(), { connection, prefix }).on("error", ignore);
      return {
        accept(isAccepting) {
          if (isAccepting !== worker.isPaused()) return;
          Promise.resolve(isAccepting ? worker.resume() : worker.pause(true)).catch(ignore);
        },
        async stop() {
          await worker.close(true);
          connection.disconnect();
        },
      };
    },

    publish: (topic, message) =>
      sender.publish(channelOf(topic), message).catch((error: unknown) => {
        throw unreachable(error);
      }),

    subscribe(topic, listener) {
      const channel = channelOf(topic);
      const remove = topics.add(channel, listener);
      listenTo(channel);
      return () => {
        remove();
        if (!topics.has(channel)) receiver.unsubscribe(channel).catch(ignore);
      };
    },

    async close() {
      await jobs.close();
      sender.disconnect();
      receiver.disconnect();
    },
  };
}
