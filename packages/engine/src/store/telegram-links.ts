import type { TelegramStore } from "../ports/telegram.ts";
import { Pairing, TrustLevel, type User } from "../protocol/index.ts";
import { hashOf } from "./accounts.ts";
import type { PrismaClient } from "./generated/client.ts";

function userOf({ owner, trustLevel }: { owner: string; trustLevel: string }): User {
  return { id: owner, trustLevel: TrustLevel.parse(trustLevel) };
}

export function prismaTelegramLinks(prisma: PrismaClient): TelegramStore["links"] {
  return {
    async issueCode({ id: owner, trustLevel }, code, expiresAt) {
      const update = { trustLevel, hash: hashOf(code), expiresAt };
      await prisma.telegramCode.upsert({ where: { owner }, create: { owner, ...update }, update });
    },

    async redeem(code, now) {
      const [row] = await prisma.$queryRaw<{ owner: string; trustLevel: string }[]>`
        DELETE FROM "TelegramCode" WHERE hash = ${hashOf(code)} AND "expiresAt" > ${now}::float8 RETURNING owner, "trustLevel"`;
      return row ? userOf(row) : null;
    },

    async find(where) {
      const row = await prisma.telegramLink.findUnique({ where });
      return row && { ...Pairing.parse(JSON.parse(row.pairing)), user: userOf(row), accountId: row.accountId };
    },

    async ownersOf(chat) {
      const rows = await prisma.telegramLink.findMany({
        where: { pairing: { contains: `"id":${JSON.stringify(chat)}` } },
      });
      return rows.map(({ owner }) => owner);
    },

    async create({ user: { id: owner, trustLevel }, accountId, ...pairing }) {
      const earlier = await prisma.telegramLink.findMany({ where: { OR: [{ owner }, { accountId }] } });
      const gone = { where: { owner: { in: earlier.map((link) => link.owner) } } };
      await prisma.$transaction([
        prisma.telegramNotice.deleteMany(gone),
        prisma.telegramLink.deleteMany(gone),
        prisma.telegramLink.create({ data: { owner, trustLevel, accountId, pairing: JSON.stringify(pairing) } }),
      ]);
    },

    async change(owner, change) {
      for (let row = await prisma.telegramLink.findUnique({ where: { owner } }); row; ) {
        const pairing = JSON.stringify({ ...JSON.parse(row.pairing), ...change });
        const { count } = await prisma.telegramLink.updateMany({
          where: { owner, pairing: row.pairing },
          data: { pairing },
        });
        row = count > 0 ? null : await prisma.telegramLink.findUnique({ where: { owner } });
      }
    },

    async remove(owner) {
      await prisma.$executeRaw`
        WITH notices AS (DELETE FROM "TelegramNotice" WHERE owner = ${owner}),
        codes AS (DELETE FROM "TelegramCode" WHERE owner = ${owner})
        DELETE FROM "TelegramLink" WHERE owner = ${owner}`;
    },
  };
}
