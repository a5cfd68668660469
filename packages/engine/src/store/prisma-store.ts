import type { Credentials, Store } from "../ports/store.ts";
import type { Blobs } from "../ports/workspace.ts";
import { Problem } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";
import { prismaAccounts } from "./accounts.ts";
import { prismaBatches } from "./batches.ts";
import { prismaCallbacks } from "./callbacks.ts";
import { tellingOutages } from "./client.ts";
import type { PrismaClient } from "./generated/client.ts";
import { prismaLeases } from "./leases.ts";
import { prismaLibrary } from "./library.ts";
import { prismaMemory } from "./memory.ts";
import { prismaProjects } from "./projects.ts";
import { prismaRuns, type Write } from "./runs.ts";
import { prismaTelegram } from "./telegram.ts";

function prismaBlobs(prisma: PrismaClient, runId: string): Blobs {
  return {
    async put(bytes) {
      const id = blobId(bytes);
      await prisma.$executeRaw`
        INSERT INTO "Blob" ("runId", id, bytes) VALUES (${runId}, ${id}, ${bytes}) ON CONFLICT DO NOTHING`;
      return id;
    },
    async get(id) {
      const row = await prisma.blob.findUnique({ where: { runId_id: { runId, id } } });
      if (!row) throw new Problem("not_found", `The task holds no file with the id ${id}.`);
      return Buffer.from(row.bytes);
    },
  };
}

function prismaCredentials(prisma: PrismaClient): Credentials {
  return {
    async list(owner) {
      const rows = await prisma.credential.findMany({
        where: owner === null ? {} : { owner },
        orderBy: { savedAt: "desc" },
      });
      return rows.map(({ owner, provider, sealed }) => ({ owner, provider, sealed: Buffer.from(sealed) }));
    },
    async save({ owner, provider, sealed }) {
      const update = { sealed: new Uint8Array(sealed), savedAt: new Date() };
      const where = { owner_provider: { owner, provider } };
      await prisma.credential.upsert({ where, create: { owner, provider, ...update }, update });
    },
    async reseal({ owner, provider, sealed }, next) {
      const where = { owner, provider, sealed: new Uint8Array(sealed) };
      await prisma.credential.updateMany({ where, data: { sealed: new Uint8Array(next) } });
    },
    async remove(owner, provider) {
      await prisma.credential.deleteMany({ where: { owner, provider } });
    },
  };
}

/** The same queries for PGlite and for Postgres. `append` may be a quicker way than Prisma's to run an append. */
export function prismaStore(client: PrismaClient, append?: Write): Omit<Store, "close"> {
  const prisma = tellingOutages(client);
  return {
    runs: prismaRuns(prisma, append ?? ((statement) => prisma.$executeRaw(statement))),
    batches: prismaBatches(prisma),
    leases: prismaLeases(prisma),
    callbacks: prismaCallbacks(prisma),
    credentials: prismaCredentials(prisma),
    accounts: prismaAccounts(prisma),
    memory: prismaMemory(prisma),
    library: prismaLibrary(prisma),
    projects: prismaProjects(prisma),
    telegram: prismaTelegram(prisma),
    openSignIns: async (settings) => (await import("./sign-ins.ts")).betterAuthSignIns(prisma, settings),
    blobsOf: (runId) => prismaBlobs(prisma, runId),
    cache: {
      get: async (key) => (await prisma.cacheEntry.findUnique({ where: { key } }))?.value ?? null,
      async set(key, value) {
        const update = { value, savedAt: new Date() };
        await prisma.cacheEntry.upsert({ where: { key }, create: { key, ...update }, update });
      },
      async dropOlderThan(time) {
        await prisma.cacheEntry.deleteMany({ where: { savedAt: { lt: time } } });
      },
    },
    settings: {
      get: async (key) => (await prisma.setting.findUnique({ where: { key } }))?.value ?? null,
      async set(key, value) {
        await prisma.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
      },
      async setOnce(key, value) {
        await prisma.setting.createMany({ data: [{ key, value }], skipDuplicates: true });
        return (await prisma.setting.findUniqueOrThrow({ where: { key } })).value;
      },
    },
  };
}
