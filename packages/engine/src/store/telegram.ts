import { z } from "zod";
import type { Notice, TelegramStore } from "../ports/telegram.ts";
import { TelegramUpdate } from "../protocol/index.ts";
import { Prisma, type PrismaClient } from "./generated/client.ts";
import { prismaTelegramLinks } from "./telegram-links.ts";

const OFFICE = "telegram";
const Buttons = z.array(z.object({ text: z.string(), data: z.string() }));

/** Ends a statement that begins with a `won` clause, and queues the notices only if that gave a row. */
function queueIfWon(notices: Notice[]): Prisma.Sql {
  const rows = notices.map((notice, place) => ({ ...notice, buttons: JSON.stringify(notice.buttons), place }));
  return Prisma.sql`
    INSERT INTO "TelegramNotice" (owner, chat, html, buttons, "taskId", "isChatter", at)
    SELECT notice.owner, chat, html, buttons, "taskId", "isChatter", at
    FROM won, json_to_recordset(${JSON.stringify(rows)}::text::json)
      AS notice(owner text, chat text, html text, buttons text, "taskId" text, "isChatter" boolean, at float8, place int)
    ORDER BY place`;
}

function prismaOutbox(prisma: PrismaClient): TelegramStore["outbox"] {
  return {
    untold: (limit) => prisma.$queryRaw`
      WITH unheard AS (
        UPDATE "Run" SET untold = false, "toldSeq" = seq WHERE untold AND owner NOT IN (SELECT owner FROM "TelegramLink")
      )
      (SELECT 'project' AS kind, id, owner, "toldSeq" FROM "Project" JOIN "TelegramLink" USING (owner) WHERE seq > "toldSeq")
      UNION ALL
      (SELECT 'run', id, owner, "toldSeq" FROM "Run" JOIN "TelegramLink" USING (owner) WHERE untold LIMIT ${limit}::int)`,

    async tell({ kind, id, toldSeq }, toSeq, notices) {
      const mark =
        kind === "run"
          ? Prisma.sql`UPDATE "Run" SET "toldSeq" = ${toSeq}::int, untold = seq > ${toSeq}::int`
          : Prisma.sql`UPDATE "Project" SET "toldSeq" = ${toSeq}::int`;
      await prisma.$executeRaw`
        WITH won AS (${mark} WHERE id = ${id} AND "toldSeq" = ${toldSeq}::int RETURNING id) ${queueIfWon(notices)}`;
    },

    post: async (notices) => void (await prisma.$executeRaw`WITH won AS (SELECT) ${queueIfWon(notices)}`),

    async chats() {
      const rows = await prisma.$queryRaw<{ chat: string }[]>`
        SELECT chat FROM "TelegramNotice" GROUP BY chat ORDER BY min(position)`;
      return rows.map(({ chat }) => chat);
    },

    async unsent(chat, take) {
      const rows = await prisma.telegramNotice.findMany({ where: { chat }, orderBy: { position: "asc" }, take });
      return rows.map((row) => ({ ...row, buttons: Buttons.parse(JSON.parse(row.buttons)) }));
    },

    async finish(notices, sent) {
      const [first] = notices;
      if (first && sent)
        await prisma.telegramMessage.createMany({
          data: { ...sent, chat: first.chat, at: first.at },
          skipDuplicates: true,
        });
      await prisma.$executeRaw`
        DELETE FROM "TelegramNotice" WHERE position = ANY (${notices.map(({ position }) => position)}::int[])`;
    },

    async taskOf(chat, messageId) {
      return (
        (await prisma.telegramMessage.findUnique({ where: { chat_messageId: { chat, messageId } } }))?.taskId ?? null
      );
    },

    async redirect(owner, from, to) {
      await prisma.telegramNotice.updateMany({ where: { owner, chat: from }, data: { chat: to } });
    },
  };
}

export function prismaTelegram(prisma: PrismaClient): TelegramStore {
  return {
    links: prismaTelegramLinks(prisma),
    outbox: prismaOutbox(prisma),
    inbox: {
      async receive(updates, at) {
        const data = updates.map((update) => ({ id: update.update_id, at, body: JSON.stringify(update) }));
        await prisma.telegramUpdate.createMany({ data, skipDuplicates: true });
      },
      async unhandled(limit) {
        const rows = await prisma.$queryRaw<{ body: string }[]>`
          SELECT body FROM "TelegramUpdate" WHERE body IS NOT NULL ORDER BY at, id LIMIT ${limit}::int`;
        return rows.map(({ body }) => TelegramUpdate.parse(JSON.parse(body)));
      },
      async handled({ update_id }) {
        await prisma.telegramUpdate.updateMany({ where: { id: update_id }, data: { body: null } });
      },
    },

    async lead(holder, durationMs) {
      const won = await prisma.$executeRaw`
        INSERT INTO "Office" (name, holder, "heldUntil") VALUES (${OFFICE}, ${holder}, now() + ${durationMs}::int * interval '1 ms')
        ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, "heldUntil" = excluded."heldUntil"
        WHERE "Office".holder = excluded.holder OR "Office"."heldUntil" <= now()`;
      return won > 0;
    },

    async isLed() {
      const rows = await prisma.$queryRaw<
        unknown[]
      >`SELECT name FROM "Office" WHERE name = ${OFFICE} AND "heldUntil" > now()`;
      return rows.length > 0;
    },

    async prune({ updates, messages }) {
      await prisma.telegramUpdate.deleteMany({ where: { at: { lt: updates }, body: null } });
      await prisma.telegramMessage.deleteMany({ where: { at: { lt: messages } } });
    },
  };
}
