import { setTimeout as sleep } from "node:timers/promises";
import { type EventsEnd, isAtRest, type PublicEvent, type Task, waitsForPerson } from "@proofloop/engine/protocol";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { z } from "zod";
import type { ApiClient } from "../api-client.ts";
import { readTask } from "../runs/read.ts";

const RECONNECT_MS = 250;

const Envelope = z.object({ type: z.string(), timestamp: z.number(), data: z.looseObject({}) });

interface Following {
  /** Only events after the one with this id. Default: all. */
  after?: number;
  /** Aborting it throws its reason. */
  signal?: AbortSignal;
}

/** A task's public events, each once, over as many connections as it takes. */
export async function* taskEvents(
  client: ApiClient,
  id: string,
  { after = 0, until, signal }: Following & { until: EventsEnd },
): AsyncGenerator<PublicEvent> {
  for (let last = after; ; await sleep(RECONNECT_MS, null, { signal })) {
    const bytes = await client.stream(`/agent/task/${id}/events?until=${until}`, { after: last, signal });
    const reader = bytes.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    try {
      for (;;) {
        const next = await reader.read().catch(() => null);
        signal?.throwIfAborted();
        if (!next) break;
        if (next.done) return;
        last = Number(next.value.id);
        // The types of a newer server pass too, and whoever switches on `type` ignores them.
        yield { ...Envelope.parse(JSON.parse(next.value.data)), id: last } as PublicEvent;
      }
    } finally {
      await reader.cancel().catch(() => {});
    }
  }
}

/** The id of the latest event, from which to follow only what is new. */
export async function latestEventId(client: ApiClient, id: string): Promise<number> {
  let latest = 0;
  for await (const event of taskEvents(client, id, { until: "now" })) latest = event.id;
  return latest;
}

/** Hands over each event until the task has ended or waits for a person. `last` is the id from which to go on. */
export async function followToRest(
  client: ApiClient,
  id: string,
  { after = 0, signal, onEvent }: Following & { onEvent(event: PublicEvent): void | Promise<void> },
): Promise<{ task: Task; last: number }> {
  for (let last = after; ; await sleep(RECONNECT_MS, null, { signal })) {
    for await (const event of taskEvents(client, id, { after: last, until: "waiting", signal })) {
      last = event.id;
      await onEvent(event);
    }
    // Someone may have answered it meanwhile.
    const task = await readTask(client, id);
    if (isAtRest(task.status)) return { task, last };
  }
}

/** The contract's. A task that is still at work gives 0. */
export function exitCodeOf({ status }: Pick<Task, "status">): number {
  if (status === "error" || status === "cancelled") return 1;
  return waitsForPerson(status) ? 3 : 0;
}
