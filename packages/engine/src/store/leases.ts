import type { Lease, Leases, LeaseWish } from "../ports/store.ts";
import type { PrismaClient } from "./generated/client.ts";

/**
 * One statement, so that a worker which freezes holds no lock. It counts who is at work, and then swaps the owner's
 * turn. Of two workers that counted together only one swaps, so a batch's limit holds; the other gets no epoch.
 */
function tryTake(
  prisma: PrismaClient,
  { durationMs, background, except }: LeaseWish,
): Promise<(Omit<Lease, "epoch"> & { epoch: number | null })[]> {
  return prisma.$queryRaw`
    WITH busy AS (SELECT owner, "batchId" FROM "Run" WHERE "leaseUntil" > now() AND runnable),
    chosen AS (
      SELECT run.id, run.owner, run.background, run.runnable, run."leaseEpoch", COALESCE(turn.count, 0) AS turn
      FROM "Run" run
      LEFT JOIN "Turn" turn USING (owner)
      LEFT JOIN (SELECT owner, count(*) FROM busy GROUP BY owner) of_owner USING (owner)
      LEFT JOIN (SELECT "batchId", count(*) FROM busy GROUP BY "batchId") of_batch USING ("batchId")
      LEFT JOIN "Batch" batch ON batch.id = run."batchId"
      WHERE (run.runnable OR run."wantedUntil" > now()) AND (run."leaseUntil" IS NULL OR run."leaseUntil" <= now())
        AND run.id <> ALL (${except}::text[])
        AND (${background} OR NOT run.background OR NOT run.runnable)
        AND (batch.concurrency IS NULL OR NOT run.runnable OR COALESCE(of_batch.count, 0) < batch.concurrency)
        AND (run."afterId" IS NULL OR run.status <> 'queued' OR COALESCE(
          (SELECT status IN ('complete', 'error', 'cancelled') FROM "Run" WHERE id = run."afterId"), true))
      ORDER BY run.background AND run.runnable, NOT run.runnable,
        COALESCE(of_owner.count, 0), turn.at NULLS FIRST, run.priority DESC, run.position
      LIMIT 1
    ),
    turn AS (
      INSERT INTO "Turn" (owner, count, at) SELECT owner, turn + 1, clock_timestamp() FROM chosen
      ON CONFLICT (owner) DO UPDATE SET count = excluded.count, at = excluded.at WHERE "Turn".count = excluded.count - 1
      RETURNING owner
    ),
    taken AS (
      UPDATE "Run" run SET "leaseEpoch" = run."leaseEpoch" + 1, "wantedUntil" = NULL,
        "leaseUntil" = now() + ${durationMs}::int * interval '1 ms'
      FROM chosen, turn
      WHERE run.id = chosen.id AND run.runnable = chosen.runnable AND (run."leaseUntil" IS NULL OR run."leaseUntil" <= now())
      RETURNING run."leaseEpoch" AS epoch
    )
    SELECT id AS "runId", background, NOT runnable AS "isVisit", (SELECT epoch FROM taken) AS epoch FROM chosen`;
}

/** All times are the database's, so that workers' clocks need not agree. */
export function prismaLeases(prisma: PrismaClient): Leases {
  return {
    async take(wish) {
      for (;;) {
        const [row] = await tryTake(prisma, wish);
        if (!row) return null;
        if (row.epoch !== null) return { ...row, epoch: row.epoch };
      }
    },
    async want(runId, durationMs) {
      await prisma.$executeRaw`
        UPDATE "Run" SET "wantedUntil" = now() + ${durationMs}::int * interval '1 ms' WHERE id = ${runId}`;
    },
    async renew({ runId, epoch }, durationMs) {
      const [row] = await prisma.$queryRaw<{ seq: number }[]>`
        UPDATE "Run" SET "leaseUntil" = now() + ${durationMs}::int * interval '1 ms'
        WHERE id = ${runId} AND "leaseEpoch" = ${epoch} AND "leaseUntil" IS NOT NULL
        RETURNING seq`;
      return row?.seq ?? null;
    },
    async release({ runId, epoch }, seq) {
      const where = { id: runId, leaseEpoch: epoch, ...(seq === null ? {} : { seq }) };
      const { count } = await prisma.run.updateMany({ where, data: { leaseUntil: null } });
      return count > 0;
    },
  };
}
