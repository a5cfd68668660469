import { randomUUID } from "node:crypto";
import type { Callbacks, Letter } from "../ports/callbacks.ts";
import { Prisma, type PrismaClient } from "./generated/client.ts";

function addressed(letter: Letter): Letter & { id: string; receiver: string } {
  return { ...letter, id: `msg_${randomUUID()}`, receiver: new URL(letter.url).host };
}

/** Ends a statement that begins with a `won` clause, and posts the letters only if that gave a row. */
function postIfWon(letters: Letter[]): Prisma.Sql {
  const rows = JSON.stringify(letters.map((letter, place) => ({ ...addressed(letter), place })));
  return Prisma.sql`
    INSERT INTO "Outbox" (id, subject, url, receiver, body)
    SELECT letter.id, letter.subject, letter.url, letter.receiver, letter.body
    FROM won, json_to_recordset(${rows}::text::json)
      AS letter(id text, subject text, url text, receiver text, body text, place int)
    ORDER BY letter.place`;
}

function inMs(milliseconds: number): Prisma.Sql {
  return Prisma.sql`now() + ${milliseconds}::int * interval '1 ms'`;
}

export function prismaCallbacks(prisma: PrismaClient): Callbacks {
  return {
    stale: (limit) => prisma.$queryRaw`
      SELECT "runId", url, "jobId", "withEvents", "reportedSeq", "reportedRest"
      FROM "Watch" watch JOIN "Run" run ON run.id = watch."runId"
      WHERE run.unreported AND "quietUntil" <= now() AND NOT EXISTS (SELECT FROM "Outbox" WHERE subject = run.id)
      ORDER BY "quietUntil" LIMIT ${limit}`,

    async report(runId, { from, to }, letters) {
      await prisma.$executeRaw`
        WITH won AS (
          UPDATE "Watch" SET "reportedSeq" = ${to.reportedSeq}, "reportedRest" = ${to.reportedRest}, "quietUntil" = now()
          WHERE "runId" = ${runId} AND "reportedSeq" = ${from.reportedSeq} RETURNING "runId"
        ),
        told AS (UPDATE "Run" SET unreported = false FROM won WHERE id = won."runId" AND seq = ${to.reportedSeq})
        ${postIfWon(letters)}`;
    },

    async reportBatch(seq, letter) {
      await prisma.$executeRaw`
        WITH won AS (
          UPDATE "Batch" SET "reportedSeq" = ${seq} WHERE id = ${letter.subject} AND "reportedSeq" <> ${seq} RETURNING id
        )
        ${postIfWon([letter])}`;
    },

    async post(letter) {
      await prisma.$executeRaw`
        WITH won AS (SELECT WHERE NOT EXISTS (SELECT FROM "Outbox" WHERE subject = ${letter.subject}))
        ${postIfWon([letter])}`;
    },

    async postpone(runId, delayMs) {
      await prisma.$executeRaw`UPDATE "Watch" SET "quietUntil" = ${inMs(delayMs)} WHERE "runId" = ${runId}`;
    },

    take: ({ limit, perReceiver, exceptReceivers, durationMs }) => prisma.$queryRaw`
      WITH due AS (
        SELECT id, row_number() OVER (PARTITION BY receiver ORDER BY "dueAt") AS place FROM "Outbox" letter
        WHERE "dueAt" <= now() AND receiver <> ALL (${exceptReceivers}::text[])
          AND NOT EXISTS (SELECT FROM "Outbox" WHERE subject = letter.subject AND position < letter.position)
      )
      UPDATE "Outbox" SET attempts = attempts + 1, "dueAt" = ${inMs(durationMs)}
      WHERE id = ANY (ARRAY(
        SELECT id FROM "Outbox" letter JOIN due USING (id) WHERE place <= ${perReceiver} AND "dueAt" <= now()
        ORDER BY place LIMIT ${limit} FOR UPDATE OF letter SKIP LOCKED
      ))
      RETURNING id, subject, url, receiver, body, attempts,
        (extract(epoch FROM now() - "createdAt") * 1000)::float8 AS "ageMs"`,

    async retry({ id }, delayMs) {
      await prisma.$executeRaw`UPDATE "Outbox" SET "dueAt" = ${inMs(delayMs)} WHERE id = ${id}`;
    },

    async finish({ id, subject }, quietMs) {
      await prisma.$executeRaw`
        WITH quiet AS (UPDATE "Watch" SET "quietUntil" = ${inMs(quietMs)} WHERE "runId" = ${subject})
        DELETE FROM "Outbox" WHERE id = ${id}`;
    },

    unsent: () => prisma.outbox.count(),
  };
}
