import { z } from "zod";
import type { Claim, Ticks } from "../ports/projects.ts";
import { Tick } from "../protocol/index.ts";
import type { PrismaClient } from "./generated/client.ts";
import { pageOf } from "./pages.ts";

/** Two weeks of them at one a minute. */
const KEPT_TICKS = 20_160;
/** So that a very fast tick can't count past the column's range in one long stop. */
const MOST_MISSED = 1_000_000;
/** A tick that is later than this, and than three intervals, ends a gap. */
const GAP_MS = 60_000;

export function prismaTicks(prisma: PrismaClient): Ticks {
  return {
    async claim({ now, tickMs, heldUntil, except }) {
      const [claim] = await prisma.$queryRaw<Claim[]>`
        WITH due AS (
          SELECT id, ${now}::float8 - "dueAt" AS overdue, floor((${now}::float8 - "dueAt") / ${tickMs}::float8) AS skipped
          FROM "Project" WHERE "dueAt" <= ${now}::float8 AND "heldUntil" <= ${now}::float8 AND id <> ALL (${except}::text[])
          ORDER BY "dueAt" LIMIT 1 FOR UPDATE SKIP LOCKED
        ),
        claimed AS (
          UPDATE "Project" project SET tick = tick + 1 + least(skipped, ${MOST_MISSED}::int)::int,
            "dueAt" = "dueAt" + (skipped + 1) * ${tickMs}::float8, "heldUntil" = ${heldUntil}::float8,
            "awakeSince" = CASE WHEN skipped >= 3 AND overdue > ${GAP_MS}::float8 THEN ${now}::float8 ELSE "awakeSince" END
          FROM due WHERE project.id = due.id
          RETURNING project.id, tick, "awakeSince", overdue, skipped
        ),
        begun AS (
          INSERT INTO "Tick" ("projectId", number, at, "lateMs", missed)
          SELECT id, tick, ${now}::float8, overdue - skipped * ${tickMs}::float8, least(skipped, ${MOST_MISSED}::int) FROM claimed
        )
        SELECT id AS "projectId", tick AS number, "awakeSince" FROM claimed`;
      return claim ?? null;
    },

    async hold({ projectId, number }, until) {
      await prisma.$executeRaw`
        UPDATE "Project" SET "heldUntil" = ${until}::float8 WHERE id = ${projectId} AND tick = ${number} AND "heldUntil" > 0`;
    },

    async finish({ projectId, number }, { durationMs, ranQa, actions }) {
      await prisma.$executeRaw`
        WITH done AS (
          UPDATE "Tick" SET "durationMs" = ${durationMs}::float8, "ranQa" = ${ranQa}, actions = ${JSON.stringify(actions)}
          WHERE "projectId" = ${projectId} AND number = ${number} RETURNING at
        ),
        forgotten AS (DELETE FROM "Tick" WHERE "projectId" = ${projectId} AND number <= ${number - KEPT_TICKS})
        UPDATE "Project" SET ticks = ticks + 1, "lastTickAt" = greatest("lastTickAt", done.at),
          "heldUntil" = CASE WHEN tick = ${number} THEN 0 ELSE "heldUntil" END
        FROM done WHERE id = ${projectId}`;
    },

    async page(projectId, query) {
      const rows = await prisma.tick.findMany({
        where: { projectId, number: { lt: query.cursor } },
        orderBy: { number: "desc" },
        take: query.limit + 1,
      });
      const { page, nextCursor } = pageOf(
        rows.map((row) => ({ ...row, position: row.number })),
        query,
      );
      return { ticks: page.map((row) => Tick.parse({ ...row, actions: JSON.parse(row.actions) })), nextCursor };
    },

    async punctuality(projectId, { latest, now, tickMs }) {
      // The tick that is under way counts neither way, and those that are overdue right now count as missed.
      const [row] = await prisma.$queryRaw<unknown[]>`
        WITH span AS (
          SELECT tick - ("heldUntil" > ${now}::float8)::int
            + least(greatest(0, floor((${now}::float8 - "dueAt") / ${tickMs}::float8)), ${MOST_MISSED}::int)::int AS last
          FROM "Project" WHERE id = ${projectId}
        )
        SELECT least(last, ${latest}::int) AS "of", (
          SELECT count(*)::int FROM "Tick" WHERE "projectId" = ${projectId} AND number > last - ${latest}::int AND number <= last
            AND "durationMs" IS NOT NULL AND "lateMs" <= ${tickMs / 2}::float8
        ) AS count FROM span`;
      return z.object({ count: z.number(), of: z.number() }).parse(row ?? { count: 0, of: 0 });
    },
  };
}
