import type { Leases } from "../ports/store.ts";
import type { PrismaClient } from "./generated/client.ts";

const DUE_RUNS_PER_SWEEP = 1000;

/** All times are the database's, so that workers' clocks need not agree. */
export function prismaLeases(prisma: PrismaClient): Leases {
  return {
    async take(runId, durationMs) {
      const [row] = await prisma.$queryRaw<{ epoch: number }[]>`
        UPDATE "Run" SET "leaseEpoch" = "leaseEpoch" + 1, "leaseUntil" = now() + ${durationMs}::int * interval '1 ms'
        WHERE id = ${runId} AND runnable AND ("leaseUntil" IS NULL OR "leaseUntil" < now())
        RETURNING "leaseEpoch" AS epoch`;
      return row ? { runId, epoch: row.epoch } : null;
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
    async due() {
      const rows = await prisma.$queryRaw<{ id: string }[]>`
        SELECT id FROM "Run" WHERE runnable AND ("leaseUntil" IS NULL OR "leaseUntil" < now())
        ORDER BY position LIMIT ${DUE_RUNS_PER_SWEEP}`;
      return rows.map(({ id }) => id);
    },
  };
}
