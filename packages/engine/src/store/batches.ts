import type { Batches, StoredBatch } from "../ports/store.ts";
import { Status } from "../protocol/index.ts";
import type { Prisma, PrismaClient } from "./generated/client.ts";
import { pageOf, pageQuery } from "./pages.ts";
import { parseSummary } from "./runs.ts";

const include = {
  runs: { select: { id: true, seq: true, status: true, afterId: true }, orderBy: { position: "asc" } },
} as const;

function fromRow({
  id,
  title,
  concurrency,
  createdAt,
  runs,
}: Prisma.BatchGetPayload<{ include: typeof include }>): StoredBatch {
  return {
    id,
    title,
    concurrency,
    createdAt: createdAt.getTime(),
    runs: runs.map((run) => ({ ...run, status: Status.parse(run.status) })),
  };
}

export function prismaBatches(prisma: PrismaClient): Batches {
  return {
    async find(owner, by) {
      const row = await prisma.batch.findFirst({ where: { owner, ...by }, include });
      return row && fromRow(row);
    },
    async list(owner, query) {
      const { page, nextCursor } = pageOf(await prisma.batch.findMany({ ...pageQuery(owner, query), include }), query);
      return { batches: page.map(fromRow), nextCursor };
    },
    async tasks(batchId) {
      const rows = await prisma.run.findMany({
        where: { batchId },
        orderBy: { position: "asc" },
        select: { summary: true },
      });
      return rows.map(parseSummary);
    },
  };
}
