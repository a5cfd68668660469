import { createHash, randomBytes, randomUUID } from "node:crypto";
import type { Accounts } from "../ports/accounts.ts";
import { ApiToken, Invitation, isOutsideUser, Member, OWNER } from "../protocol/index.ts";
import type { PrismaClient } from "./generated/client.ts";

const INVITATION_MS = 7 * 24 * 3600_000;

/** A quick hash is enough, since the secrets are long and random. */
export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

function newSecret(prefix: string): { id: string; secret: string; hash: string } {
  const secret = `${prefix}_${randomBytes(32).toString("base64url")}`;
  return { id: randomUUID(), secret, hash: hashOf(secret) };
}

function invitationOf(row: { expiresAt: Date }): Invitation {
  return Invitation.parse({ ...row, expiresAt: row.expiresAt.getTime() });
}

function tokenOf(row: { createdAt: Date }): ApiToken {
  return ApiToken.parse({ ...row, createdAt: row.createdAt.getTime() });
}

export function prismaAccounts(prisma: PrismaClient): Accounts {
  return {
    async roster() {
      const members = await prisma.user.findMany({ orderBy: { email: "asc" } });
      const invitations = await prisma.invitation.findMany({
        where: { expiresAt: { gt: new Date() } },
        orderBy: { email: "asc" },
      });
      return { members: members.map((row) => Member.parse(row)), invitations: invitations.map(invitationOf) };
    },
    async invite(form) {
      const { secret, ...stored } = newSecret("pli");
      const row = { ...form, ...stored, expiresAt: new Date(Date.now() + INVITATION_MS) };
      await prisma.invitation.upsert({ where: { email: form.email }, create: row, update: row });
      return { ...invitationOf(row), secret };
    },
    withdraw: async (id) => (await prisma.invitation.deleteMany({ where: { id } })).count > 0,
    setTrust: async (id, trustLevel) =>
      (await prisma.user.updateMany({ where: { id }, data: { trustLevel } })).count > 0,
    async remove(id) {
      const gone = await prisma.$queryRaw<unknown[]>`
        WITH member AS (DELETE FROM "User" WHERE id = ${id} RETURNING id, email),
        tokens AS (DELETE FROM "ApiToken" WHERE owner IN (SELECT id FROM member)),
        keys AS (DELETE FROM "Credential" WHERE owner IN (SELECT id FROM member)),
        notes AS (DELETE FROM "MemoryNote" WHERE owner IN (SELECT id FROM member)),
        skills AS (DELETE FROM "LibrarySkill" WHERE owner IN (SELECT id FROM member)),
        projects AS (DELETE FROM "Project" WHERE owner IN (SELECT id FROM member)),
        links AS (DELETE FROM "TelegramLink" WHERE owner IN (SELECT id FROM member)),
        notices AS (DELETE FROM "TelegramNotice" WHERE owner IN (SELECT id FROM member)),
        invitations AS (DELETE FROM "Invitation" WHERE email IN (SELECT email FROM member))
        SELECT id FROM member`;
      return gone.length > 0;
    },

    tokens: async (owner) =>
      (await prisma.apiToken.findMany({ where: { owner }, orderBy: { createdAt: "desc" } })).map(tokenOf),
    async createToken(owner, name) {
      const { secret, ...stored } = newSecret("plt");
      const row = await prisma.apiToken.create({
        data: { ...stored, owner, name, ending: secret.slice(-4), createdAt: new Date() },
      });
      return { ...tokenOf(row), secret };
    },
    revokeToken: async (owner, id) => (await prisma.apiToken.deleteMany({ where: { owner, id } })).count > 0,
    async current(user) {
      if (user.id === OWNER.id || isOutsideUser(user)) return user;
      const member = await prisma.user.findUnique({ where: { id: user.id } });
      return member && { id: member.id, trustLevel: Member.parse(member).trustLevel };
    },
    async userOfToken(secret) {
      const token = await prisma.apiToken.findUnique({ where: { hash: hashOf(secret) } });
      if (!token) return null;
      if (token.owner === OWNER.id) return OWNER;
      // Read anew each time, so that a token never outranks its member.
      const member = await prisma.user.findUnique({ where: { id: token.owner } });
      return member && Member.parse(member);
    },
  };
}
