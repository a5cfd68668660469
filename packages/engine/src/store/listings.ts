import { setImmediate } from "node:timers/promises";
import type { Listings } from "../ports/store.ts";
import { HistoryRow, type Period, statusesOf, type TaskFilter, type Verdict } from "../protocol/index.ts";
import { Prisma, type PrismaClient } from "./generated/client.ts";
import { columnText } from "./listing-writes.ts";
import { pageOf } from "./pages.ts";

const NEWS_ROWS = 20;
/** Recent repositories are looked for among this many tasks, however long the history is. */
export const RECENT_TASKS = 2000;
const RECENT_REPOSITORIES = 50;
const STATISTICS_MS = 3600_000;

const IS_TOUR = Prisma.sql`model LIKE 'tour/%'`;
const WAITS = Prisma.sql`status IN (${Prisma.join(statusesOf("waiting"))})`;
const ROW = Prisma.sql`"runId" AS id, position, name, title, status, repo, model, ${IS_TOUR} AS scripted, verdict,
  "tokensUsed", cost, (extract(epoch FROM "createdAt") * 1000)::float8 AS "createdAt",
  (extract(epoch FROM "changedAt") * 1000)::float8 AS "changedAt"`;

const timeOf = (milliseconds: number): Prisma.Sql => Prisma.sql`to_timestamp(${milliseconds}::float8 / 1000)`;

export function matching(owner: string, filter: TaskFilter & { cursor?: number }): Prisma.Sql {
  const { q = "", status, verdict, repo, since, until, cursor } = filter;
  const words = columnText(q).match(/\S+/g) ?? [];
  const conditions = [
    Prisma.sql`owner = ${owner}`,
    cursor !== undefined && Prisma.sql`position < ${cursor}::int`,
    status !== undefined && Prisma.sql`status IN (${Prisma.join(statusesOf(status))})`,
    verdict !== undefined && Prisma.sql`verdict = ${verdict}`,
    repo !== undefined && Prisma.sql`repo = ${columnText(repo)}`,
    since !== undefined && Prisma.sql`"createdAt" >= ${timeOf(since)}`,
    until !== undefined && Prisma.sql`"createdAt" < ${timeOf(until)}`,
    ...words.map((word) => Prisma.sql`strpos(words, lower(${word}::text)) > 0`),
  ];
  return Prisma.join(
    conditions.filter((condition) => condition !== false),
    " AND ",
  );
}

interface Tally {
  place: number;
  verdict: Verdict | null;
  tasks: number;
  cost: number;
  unpriced: number;
}

function periodOf([start = 0, end = 0]: number[], tallies: Tally[]): Period {
  const sum = (field: "tasks" | "cost" | "unpriced"): number =>
    tallies.reduce((total, tally) => total + tally[field], 0);
  const verdicts = Object.fromEntries(tallies.flatMap(({ verdict, tasks }) => (verdict ? [[verdict, tasks]] : [])));
  return { start, end, tasks: sum("tasks"), cost: sum("cost"), unpriced: sum("unpriced"), verdicts };
}

export function prismaListings(prisma: PrismaClient): Listings {
  let analysedAt = 0;
  /** PGlite never gathers statistics by itself, and without them each poll would read all of a user's rows. */
  async function keepStatistics(): Promise<void> {
    if (Date.now() - analysedAt < STATISTICS_MS) return;
    analysedAt = Date.now();
    await prisma.$executeRaw`ANALYZE (SKIP_LOCKED) "Listing" (owner, status, position, "createdAt", "changedAt")`;
  }

  return {
    async page(owner, query) {
      // An export reads page after page, and PGlite by itself would never let anything else run.
      await setImmediate();
      const rows = await prisma.$queryRaw<{ position: number }[]>`
        SELECT ${ROW} FROM (
          SELECT * FROM "Listing" WHERE ${matching(owner, query)} ORDER BY position DESC LIMIT ${query.limit + 1}::int
        ) page ORDER BY position DESC`;
      const { page, nextCursor } = pageOf(rows, query);
      return { rows: HistoryRow.array().parse(page), nextCursor };
    },

    async periods(owner, filter, edges) {
      const tallies = await prisma.$queryRaw<Tally[]>`
        SELECT width_bucket("createdAt", ARRAY[${Prisma.join(edges.map(timeOf))}]) - 1 AS place, verdict,
          count(*)::int AS tasks, coalesce(sum(cost), 0) AS cost, (count(*) - count(cost))::int AS unpriced
        FROM "Listing" WHERE ${matching(owner, filter)} AND ${matching(owner, { since: edges[0], until: edges.at(-1) })}
        GROUP BY 1, 2`;
      return edges.slice(0, -1).map((_, at) =>
        periodOf(
          edges.slice(at, at + 2),
          tallies.filter(({ place }) => place === at),
        ),
      );
    },

    async attention(owner) {
      await keepStatistics();
      const waiting = await prisma.listing.count({ where: { owner, status: { in: statusesOf("waiting") } } });
      const latest = await prisma.listing.findFirst({
        where: { owner },
        orderBy: { changedAt: "desc" },
        select: { changedAt: true },
      });
      const news = await prisma.$queryRaw<unknown[]>`
        SELECT ${ROW} FROM "Listing" listing
        WHERE owner = ${owner} AND "changedAt" > now() - interval '1 day'
          AND (${WAITS} OR (status IN ('complete', 'error') AND "batchId" IS NULL AND "projectId" IS NULL))
        ORDER BY listing."changedAt" DESC LIMIT ${NEWS_ROWS}::int`;
      return { waiting, changedAt: latest?.changedAt.getTime() ?? 0, news: HistoryRow.array().parse(news) };
    },

    async repositories(owner) {
      const rows = await prisma.$queryRaw<{ repo: string }[]>`
        SELECT repo FROM (
          SELECT repo, model, position FROM "Listing" WHERE owner = ${owner} ORDER BY position DESC LIMIT ${RECENT_TASKS}::int
        ) recent WHERE repo IS NOT NULL AND NOT ${IS_TOUR}
        GROUP BY repo ORDER BY max(position) DESC LIMIT ${RECENT_REPOSITORIES}::int`;
      return rows.map(({ repo }) => repo);
    },
  };
}
