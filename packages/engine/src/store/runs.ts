import { setImmediate } from "node:timers/promises";
import type { Runs } from "../ports/store.ts";
import type { Blobs } from "../ports/workspace.ts";
import { EVENT_VERSION, EventBody, type RunEvent, Task } from "../protocol/index.ts";
import { Prisma, type PrismaClient } from "./generated/client.ts";

const INLINE_CHARACTERS = 16 * 1024;
const EVENTS_PER_READ = 500;

interface EventRow {
  seq: number;
  type: string;
  version: number;
  at: Date;
  data: string | null;
  blob: string | null;
}

function parseSummary({ summary }: { summary: string }): Task {
  return Task.parse(JSON.parse(summary));
}

export function prismaRuns(prisma: PrismaClient, blobs: Blobs): Runs {
  async function toRow({ seq, at, type, ...fields }: RunEvent): Promise<EventRow> {
    const data = JSON.stringify(fields);
    const blob = data.length > INLINE_CHARACTERS ? await blobs.put(Buffer.from(data)) : null;
    return { seq, type, version: EVENT_VERSION, at: new Date(at), data: blob ? null : data, blob };
  }

  async function fromRow({ seq, type, version, at, data, blob }: EventRow): Promise<RunEvent> {
    if (version > EVENT_VERSION) throw new Error(`Event ${seq} was written by a newer Proofloop. Update this copy.`);
    const json = blob ? (await blobs.get(blob)).toString() : (data ?? "{}");
    return { ...EventBody.parse({ ...JSON.parse(json), type }), seq, at: at.getTime() };
  }

  return {
    async create({ owner, idempotencyKey, summary }, { events, runnable }) {
      const row = { id: summary.id, name: summary.name, owner, idempotencyKey, runnable, seq: events.length };
      const data = await Promise.all(events.map(toRow));
      try {
        await prisma.run.create({
          data: { ...row, summary: JSON.stringify(summary), events: { createMany: { data } } },
          select: { id: true },
        });
        return true;
      } catch (error) {
        if (error instanceof Prisma.PrismaClientKnownRequestError && error.code === "P2002") return false;
        throw error;
      }
    },

    async append(runId, { events, runnable, summary }, lease) {
      const rows = JSON.stringify(await Promise.all(events.map(toRow)));
      const expectedSeq = (events[0]?.seq ?? 0) - 1;
      const epoch = lease?.epoch ?? null;
      // One statement, which is atomic under the row's lock and a quarter of the cost of a transaction.
      const inserted = await prisma.$executeRaw`
        WITH run AS (
          UPDATE "Run" SET seq = seq + ${events.length}::int, runnable = ${runnable},
            summary = COALESCE(${summary && JSON.stringify(summary)}::text, summary)
          WHERE id = ${runId} AND seq = ${expectedSeq}::int AND "leaseEpoch" = COALESCE(${epoch}::int, "leaseEpoch")
          RETURNING id
        )
        INSERT INTO "Event" ("runId", seq, type, version, at, data, blob)
        SELECT run.id, event.* FROM run,
          json_to_recordset(${rows}::text::json)
            AS event(seq int, type text, version int, at timestamptz, data text, blob text)`;
      if (inserted > 0) return "appended";
      const { leaseEpoch } = await prisma.run.findUniqueOrThrow({ where: { id: runId }, select: { leaseEpoch: true } });
      return lease && leaseEpoch !== lease.epoch ? "lease_lost" : "moved";
    },

    async read(runId, after) {
      // PGlite answers without ever leaving the microtask queue, so a long replay would starve timers and sockets.
      await setImmediate();
      const rows = await prisma.event.findMany({
        where: { runId, seq: { gt: after } },
        orderBy: { seq: "asc" },
        take: EVENTS_PER_READ,
      });
      return { events: await Promise.all(rows.map(fromRow)), more: rows.length === EVENTS_PER_READ };
    },

    async find(owner, by) {
      const row = await prisma.run.findFirst({ where: { owner, ...by }, select: { summary: true } });
      return row && parseSummary(row);
    },

    async list(owner, { cursor, limit }) {
      const rows = await prisma.run.findMany({
        where: { owner, position: { lt: cursor } },
        orderBy: { position: "desc" },
        select: { summary: true, position: true },
        take: limit + 1,
      });
      const page = rows.slice(0, limit);
      return { tasks: page.map(parseSummary), nextCursor: rows.length > limit ? String(page.at(-1)?.position) : null };
    },
  };
}
