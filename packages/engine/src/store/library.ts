import type { LibraryStore } from "../ports/library.ts";
import type { PrismaClient } from "./generated/client.ts";
import { columnText } from "./listing-writes.ts";

const SAVE_TIMES = { maxWait: 30_000, timeout: 60_000 };

export function prismaLibrary(prisma: PrismaClient): LibraryStore {
  return {
    list: (owner) =>
      prisma.librarySkill.findMany({ where: { owner }, omit: { owner: true }, orderBy: { name: "asc" } }),
    paths: (owner) => prisma.libraryFile.findMany({ where: { owner }, select: { skill: true, path: true } }),

    async files(owner, skill, path) {
      const rows = await prisma.libraryFile.findMany({ where: { owner, skill, path }, orderBy: { path: "asc" } });
      return rows.map((row) => ({ path: row.path, isExecutable: row.isExecutable, bytes: Buffer.from(row.bytes) }));
    },

    save: (owner, { name, description, files }) =>
      prisma.$transaction(async (within) => {
        const update = { description: columnText(description), savedAt: Date.now() };
        // The row's lock makes two saves take turns.
        await within.librarySkill.upsert({
          where: { owner_name: { owner, name } },
          create: { owner, name, ...update },
          update,
        });
        await within.libraryFile.deleteMany({ where: { owner, skill: name } });
        await within.libraryFile.createMany({
          data: files.map((file) => ({ ...file, owner, skill: name, bytes: new Uint8Array(file.bytes) })),
        });
      }, SAVE_TIMES),

    remove: async (owner, name) => (await prisma.librarySkill.deleteMany({ where: { owner, name } })).count > 0,
  };
}
