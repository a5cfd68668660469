import { setImmediate } from "node:timers/promises";
import type { Filed, Projects } from "../ports/projects.ts";
import { EVENT_VERSION, type ProjectEvent, ProjectEventBody } from "../protocol/index.ts";
import { Prisma, type PrismaClient } from "./generated/client.ts";
import { pageOf } from "./pages.ts";
import { prismaTicks } from "./ticks.ts";

const EVENTS_PER_READ = 1000;

function fromRow({ seq, at, version, data }: { seq: number; at: number; version: number; data: string }): ProjectEvent {
  if (version > EVENT_VERSION) throw new Error(`Event ${seq} was written by a newer Proofloop. Update this copy.`);
  return { ...ProjectEventBody.parse(JSON.parse(data)), seq, at };
}

/** Ends a statement that begins with a `project` clause, and writes the events only if that gave a row. */
function insertEvents(filed: Filed[]): Prisma.Sql {
  const rows = filed.map(({ event: { seq, at, ...body }, topic, isRoutine }) => {
    const about = body.about ?? null;
    return { seq, version: EVENT_VERSION, at, by: body.by, about, topic, isRoutine, data: JSON.stringify(body) };
  });
  return Prisma.sql`
    INSERT INTO "ProjectEvent" ("projectId", seq, version, at, "by", about, topic, "isRoutine", data)
    SELECT project.id, event.* FROM project, json_to_recordset(${JSON.stringify(rows)}::text::json)
      AS event(seq int, version int, at float8, "by" text, about text, topic text, "isRoutine" boolean, data text)`;
}

export function prismaProjects(prisma: PrismaClient): Projects {
  return {
    ticks: prismaTicks(prisma),

    async create({ id, owner, idempotencyKey }, first) {
      const at = first[0]?.event.at;
      const inserted = await prisma.$executeRaw`
        WITH project AS (
          INSERT INTO "Project" (id, owner, "idempotencyKey", seq, "dueAt", "awakeSince")
          VALUES (${id}, ${owner}, ${idempotencyKey}, ${first.length}, ${at}::float8, ${at}::float8)
          ON CONFLICT DO NOTHING RETURNING id
        ) ${insertEvents(first)}`;
      return inserted > 0;
    },

    find: (owner, by) =>
      prisma.project.findFirst({ where: { owner, ...by }, select: { id: true, ticks: true, lastTickAt: true } }),

    async ids(owner) {
      const rows = await prisma.project.findMany({
        where: { owner },
        orderBy: { position: "desc" },
        select: { id: true },
      });
      return rows.map(({ id }) => id);
    },

    async append(id, filed, tick) {
      const inserted = await prisma.$executeRaw`
        WITH project AS (
          UPDATE "Project" SET seq = seq + ${filed.length}::int
          WHERE id = ${id} AND seq = ${(filed[0]?.event.seq ?? 0) - 1}::int AND tick = COALESCE(${tick}::int, tick) RETURNING id
        ) ${insertEvents(filed)}`;
      if (inserted > 0) return "appended";
      return (await prisma.project.count({ where: { id, tick: tick ?? undefined } })) > 0 ? "moved" : "lost";
    },

    async read(projectId, after, since = 0) {
      // PGlite never leaves the microtask queue, so a long replay would starve timers and sockets.
      await setImmediate();
      const rows = await prisma.$queryRaw<Parameters<typeof fromRow>[0][]>`
        SELECT seq, at, version, data FROM "ProjectEvent"
        WHERE "projectId" = ${projectId} AND seq > ${after}::int AND at >= ${since}::float8
        ORDER BY seq LIMIT ${EVENTS_PER_READ}::int`;
      return { events: rows.map(fromRow), more: rows.length === EVENTS_PER_READ };
    },

    async search(projectId, query) {
      const { by, topic, about, cursor, limit } = query;
      const rows = await prisma.projectEvent.findMany({
        where: { projectId, by, topic, about, seq: { lt: cursor }, isRoutine: topic ? undefined : false },
        orderBy: { seq: "desc" },
        take: limit + 1,
      });
      const { page, nextCursor } = pageOf(
        rows.map((row) => ({ ...row, position: row.seq })),
        query,
      );
      return { events: page.map(fromRow), nextCursor };
    },

    remove: async (id) => void (await prisma.project.deleteMany({ where: { id } })),
  };
}
