import { randomUUID } from "node:crypto";
import type { MemoryNotes } from "../ports/memory.ts";
import { MemoryNote } from "../protocol/index.ts";
import { hashOf } from "./accounts.ts";
import { Prisma, type PrismaClient } from "./generated/client.ts";
import { columnText } from "./listing-writes.ts";
import { pageOf } from "./pages.ts";

const LISTED_REPOSITORIES = 200;
const NOTE = Prisma.sql`id, position, repo, text, kind, "runId" AS "taskId",
  (extract(epoch FROM "writtenAt") * 1000)::float8 AS "writtenAt"`;

function standing(owner: string, repo?: string): Prisma.Sql {
  const onRepo = repo === undefined ? Prisma.empty : Prisma.sql`AND repo = ${columnText(repo)}`;
  return Prisma.sql`owner = ${owner} AND kind <> 'deleted' ${onRepo}`;
}

export function prismaMemory(prisma: PrismaClient): MemoryNotes {
  async function oneNote(statement: Prisma.Sql): Promise<MemoryNote | null> {
    const [row] = await prisma.$queryRaw<unknown[]>(statement);
    return row ? MemoryNote.parse(row) : null;
  }

  return {
    async list(owner, query) {
      const older = query.cursor === undefined ? Prisma.empty : Prisma.sql`AND position < ${query.cursor}::int`;
      const rows = await prisma.$queryRaw<{ position: number }[]>`
        SELECT ${NOTE} FROM "MemoryNote" WHERE ${standing(owner, query.repo)} ${older}
        ORDER BY position DESC LIMIT ${query.limit + 1}::int`;
      const { page, nextCursor } = pageOf(rows, query);
      return { notes: MemoryNote.array().parse(page), nextCursor };
    },

    repositories: (owner) => prisma.$queryRaw`
      SELECT repo, count(*)::int AS notes FROM "MemoryNote" WHERE ${standing(owner)}
      GROUP BY repo ORDER BY max(position) DESC LIMIT ${LISTED_REPOSITORIES}::int`,

    find: (owner, id) => oneNote(Prisma.sql`SELECT ${NOTE} FROM "MemoryNote" WHERE ${standing(owner)} AND id = ${id}`),

    async countOwn(owner, repo) {
      const [row] = await prisma.$queryRaw<{ notes: number }[]>`
        SELECT count(*)::int AS notes FROM "MemoryNote" WHERE ${standing(owner, repo)} AND kind = 'own'`;
      return row?.notes ?? 0;
    },

    async add(owner, { repo, text }) {
      const [row] = await prisma.$queryRaw<unknown[]>`
        INSERT INTO "MemoryNote" (id, owner, repo, kind, text, "writtenAt")
        VALUES (${randomUUID()}, ${owner}, ${columnText(repo)}, 'own', ${columnText(text)}, now()) RETURNING ${NOTE}`;
      return MemoryNote.parse(row);
    },

    edit: (owner, id, text) =>
      oneNote(Prisma.sql`
        UPDATE "MemoryNote" SET kind = 'own', text = ${columnText(text)}, "runId" = NULL, "writtenAt" = now()
        WHERE ${standing(owner)} AND id = ${id} RETURNING ${NOTE}`),

    async remove(owner, id) {
      const gone = await prisma.$queryRaw<unknown[]>`
        WITH own AS (DELETE FROM "MemoryNote" WHERE owner = ${owner} AND id = ${id} AND mark IS NULL RETURNING id),
        marked AS (
          UPDATE "MemoryNote" SET kind = 'deleted', text = '', "runId" = NULL, position = DEFAULT
          WHERE owner = ${owner} AND id = ${id} AND mark IS NOT NULL AND kind <> 'deleted' RETURNING id
        )
        SELECT id FROM own UNION ALL SELECT id FROM marked`;
      return gone.length > 0;
    },

    async learn(owner, { runId, lessons, most, ...place }) {
      const repo = columnText(place.repo);
      // A statement for each, so that two tasks that learn the same facts in another order can't deadlock.
      for (const { kind, subject, text } of lessons) {
        const mark = hashOf(JSON.stringify([owner, repo, kind, subject]));
        await prisma.$executeRaw`
          INSERT INTO "MemoryNote" AS note (id, owner, repo, kind, text, mark, "runId", "writtenAt")
          VALUES (${randomUUID()}, ${owner}, ${repo}, ${kind}, ${columnText(text)}, ${mark}, ${runId}, now())
          ON CONFLICT (mark) DO UPDATE
            SET text = excluded.text, "runId" = excluded."runId", position = excluded.position, "writtenAt" = now()
            WHERE note."runId" IS NOT NULL AND (note."runId", note.text) <> (excluded."runId", excluded.text)`;
      }
      // The kind is judged again on the row itself, which a person may have edited since it was ranked.
      await prisma.$executeRaw`
        DELETE FROM "MemoryNote" note USING (
          SELECT id, kind, row_number() OVER (PARTITION BY kind ORDER BY position DESC) AS place
          FROM "MemoryNote" WHERE owner = ${owner} AND repo = ${repo}
        ) ranked
        WHERE note.id = ranked.id AND note.kind = ranked.kind
          AND place > (${JSON.stringify(most)}::text::json ->> ranked.kind)::int`;
    },
  };
}
