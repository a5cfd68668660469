import { setImmediate } from "node:timers/promises";
import type { NewRun, Runs } from "../ports/store.ts";
import { EVENT_VERSION, EventBody, type RunEvent, Task } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { Prisma, type PrismaClient } from "./generated/client.ts";
import { columnText, insertListings, updateListing } from "./listing-writes.ts";
import { matching, prismaListings, RECENT_TASKS } from "./listings.ts";
import { pageOf } from "./pages.ts";

const EVENTS_PER_READ = 500;
/** A batch of the largest size writes tens of megabytes. */
const CREATE_TIMES = { maxWait: 30_000, timeout: 120_000 };

interface EventRow<Time> {
  seq: number;
  type: string;
  version: number;
  at: Time;
  data: string;
}

export function parseSummary({ summary }: { summary: string }): Task {
  return Task.parse(JSON.parse(summary));
}

function toRow({ seq, at, type, ...fields }: RunEvent): EventRow<Date> {
  return { seq, type, version: EVENT_VERSION, at: new Date(at), data: JSON.stringify(fields) };
}

function fromRow({ seq, type, version, at, data }: EventRow<number>): RunEvent {
  if (version > EVENT_VERSION) throw new Error(`Event ${seq} was written by a newer Proofloop. Update this copy.`);
  return { ...EventBody.parse({ ...JSON.parse(data), type }), seq, at };
}

function runRow(
  owner: string,
  { summary, events, watch, blobs: _blobs, ...columns }: NewRun,
): Prisma.RunCreateManyInput {
  const { id, name, status, batchId } = summary;
  const reporting = { watched: watch !== null, unreported: watch !== null };
  return {
    ...columns,
    ...reporting,
    id,
    name,
    owner,
    status,
    batchId,
    seq: events.length,
    summary: JSON.stringify(summary),
  };
}

/** Runs one statement, and gives the number of rows that it changed. */
export type Write = (statement: Prisma.Sql) => Promise<number>;

export function prismaRuns(prisma: PrismaClient, write: Write): Runs {
  return {
    listings: prismaListings(prisma),

    async create(owner, runs, batch) {
      const events = runs.flatMap(({ summary, events }) =>
        events.map((event) => ({ runId: summary.id, ...toRow(event) })),
      );
      const watches = runs.flatMap(({ summary, watch }) =>
        watch ? { ...watch, runId: summary.id, quietUntil: new Date(0) } : [],
      );
      const blobs = runs.flatMap(({ summary, blobs = [] }) =>
        blobs.map((bytes) => ({ runId: summary.id, id: blobId(bytes), bytes: new Uint8Array(bytes) })),
      );
      try {
        await prisma.$transaction(async (within) => {
          if (batch) await within.batch.createMany({ data: { ...batch, owner, createdAt: new Date() } });
          await within.run.createMany({ data: runs.map((run) => runRow(owner, run)) });
          await within.$executeRaw(insertListings(runs.map(({ summary }) => summary)));
          await within.event.createMany({ data: events });
          if (blobs.length > 0) await within.blob.createMany({ data: blobs, skipDuplicates: true });
          if (watches.length > 0) await within.watch.createMany({ data: watches });
        }, CREATE_TIMES);
        return true;
      } catch (error) {
        if (error instanceof Prisma.PrismaClientKnownRequestError && error.code === "P2002") return false;
        throw error;
      }
    },

    async takenNames(names) {
      const rows = await prisma.run.findMany({ where: { name: { in: names } }, select: { name: true } });
      return rows.map(({ name }) => name);
    },

    async append(runId, { events, runnable, summary }, lease) {
      const expectedSeq = (events[0]?.seq ?? 0) - 1;
      const epoch = lease?.epoch ?? null;
      // One statement, which is atomic under the row's lock and a quarter of the cost of a transaction.
      const inserted = await write(Prisma.sql`
        WITH run AS (
          UPDATE "Run" SET seq = seq + ${events.length}::int, runnable = ${runnable}, unreported = watched, untold = true,
            status = COALESCE(${summary?.status ?? null}::text, status),
            summary = COALESCE(${summary && JSON.stringify(summary)}::text, summary)
          WHERE id = ${runId} AND seq = ${expectedSeq}::int AND "leaseEpoch" = COALESCE(${epoch}::int, "leaseEpoch")
          RETURNING id
        ) ${summary ? Prisma.sql`, listing AS (${updateListing(summary)} AND "runId" IN (SELECT id FROM run))` : Prisma.empty}
        INSERT INTO "Event" ("runId", seq, type, version, at, data)
        SELECT run.id, event.* FROM run,
          json_to_recordset(${JSON.stringify(events.map(toRow))}::text::json)
            AS event(seq int, type text, version int, at timestamptz, data text)`);
      if (inserted > 0) return "appended";
      const row = await prisma.run.findUnique({ where: { id: runId }, select: { leaseEpoch: true } });
      return !row || (lease && row.leaseEpoch !== lease.epoch) ? "lease_lost" : "moved";
    },

    async read(runId, after) {
      // PGlite answers without ever leaving the microtask queue, so a long replay would starve timers and sockets.
      await setImmediate();
      // As one value, since the drivers take longer over a row than it takes to parse its event.
      const [page] = await prisma.$queryRaw<{ rows: string | null }[]>`
        SELECT json_agg(event ORDER BY seq)::text AS rows FROM (
          SELECT seq, type, version, (extract(epoch FROM at) * 1000)::bigint AS at, data FROM "Event"
          WHERE "runId" = ${runId} AND seq > ${after}::int ORDER BY seq LIMIT ${EVENTS_PER_READ}::int
        ) event`;
      const rows: EventRow<number>[] = JSON.parse(page?.rows ?? "[]");
      return { events: rows.map(fromRow), more: rows.length === EVENTS_PER_READ };
    },

    async find(owner, by) {
      const row = await prisma.run.findFirst({ where: { owner, ...by }, select: { summary: true } });
      return row && parseSummary(row);
    },

    async list(owner, query) {
      const rows = await prisma.$queryRaw<{ summary: string; position: number }[]>`
        SELECT summary, position FROM "Run" WHERE id IN (
          SELECT "runId" FROM "Listing" WHERE ${matching(owner, query)} ORDER BY position DESC LIMIT ${query.limit + 1}::int
        ) ORDER BY position DESC`;
      const { page, nextCursor } = pageOf(rows, query);
      return { tasks: page.map(parseSummary), nextCursor };
    },

    async latestOn(owner, { repos, except, limit }) {
      const rows = await prisma.$queryRaw<{ summary: string }[]>`
        SELECT summary FROM "Run" WHERE id IN (
          SELECT "runId" FROM (
            SELECT "runId", repo, status, position FROM "Listing"
            WHERE owner = ${owner} ORDER BY position DESC LIMIT ${RECENT_TASKS}::int
          ) recent WHERE repo IN (${Prisma.join(repos.map(columnText))}) AND status <> 'queued' AND "runId" <> ${except}
          ORDER BY position DESC LIMIT ${limit}::int
        ) ORDER BY position DESC`;
      return rows.map(parseSummary);
    },

    async remove(runId, seq) {
      const gone = await prisma.$queryRaw<unknown[]>`
        WITH run AS (DELETE FROM "Run" WHERE id = ${runId} AND seq = ${seq}::int RETURNING id, "batchId"),
        letters AS (DELETE FROM "Outbox" WHERE subject IN (SELECT id FROM run)),
        emptied AS (
          DELETE FROM "Batch" batch WHERE id IN (SELECT "batchId" FROM run)
            AND NOT EXISTS (SELECT FROM "Run" WHERE "batchId" = batch.id AND id <> ${runId})
        )
        SELECT id FROM run`;
      return gone.length > 0;
    },

    async count() {
      const rows = await prisma.run.groupBy({ by: "status", _count: true });
      return Object.fromEntries(rows.map(({ status, _count }) => [status, _count]));
    },
  };
}
