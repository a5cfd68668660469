import type { Store } from "../ports/store.ts";
import type { Blobs } from "../ports/workspace.ts";
import { blobId } from "../support/blob-id.ts";
import type { PrismaClient } from "./generated/client.ts";
import { prismaLeases } from "./leases.ts";
import { prismaRuns } from "./runs.ts";

function prismaBlobs(prisma: PrismaClient): Blobs {
  return {
    async put(bytes) {
      const id = blobId(bytes);
      await prisma.$executeRaw`INSERT INTO "Blob" (id, bytes) VALUES (${id}, ${bytes}) ON CONFLICT DO NOTHING`;
      return id;
    },
    async get(id) {
      const { bytes } = await prisma.blob.findUniqueOrThrow({ where: { id } });
      return Buffer.from(bytes);
    },
  };
}

export function prismaStore(prisma: PrismaClient): Omit<Store, "close"> {
  const blobs = prismaBlobs(prisma);
  return {
    blobs,
    runs: prismaRuns(prisma, blobs),
    leases: prismaLeases(prisma),
    cache: {
      get: async (key) => (await prisma.cacheEntry.findUnique({ where: { key } }))?.value ?? null,
      async set(key, value) {
        await prisma.cacheEntry.upsert({ where: { key }, create: { key, value }, update: { value } });
      },
    },
    settings: {
      get: async (key) => (await prisma.setting.findUnique({ where: { key } }))?.value ?? null,
      async set(key, value) {
        await prisma.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
      },
    },
    credentials: {
      async list(owner) {
        const rows = await prisma.credential.findMany({ where: { owner }, orderBy: { savedAt: "desc" } });
        return rows.map(({ provider, sealed }) => ({ provider, sealed: Buffer.from(sealed) }));
      },
      async save(owner, provider, sealed) {
        const update = { sealed: new Uint8Array(sealed), savedAt: new Date() };
        const where = { owner_provider: { owner, provider } };
        await prisma.credential.upsert({ where, create: { owner, provider, ...update }, update });
      },
      async remove(owner, provider) {
        await prisma.credential.deleteMany({ where: { owner, provider } });
      },
    },
  };
}
