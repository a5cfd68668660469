import type { Queue } from "../ports/queue.ts";
import { Topics } from "./topics.ts";

const WAKE = "wake";

export function inProcessQueue(): Queue {
  const topics = new Topics();
  return {
    wake: (runId) => void topics.tell(WAKE, runId),
    onWake(listener) {
      let isAccepting = true;
      const unsubscribe = topics.add(WAKE, () => isAccepting && listener());
      return {
        accept(next) {
          isAccepting = next;
        },
        stop: async () => unsubscribe(),
      };
    },
    publish: async (topic, message) => Number(topics.tell(topic, message)),
    subscribe(topic, listener) {
      queueMicrotask(() => listener(null));
      return topics.add(topic, listener);
    },
    close: async () => {},
  };
}
