import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../testing/folders.ts";
import { openEmbeddedDatabase } from "./embedded.ts";
import { Prisma } from "./generated/client.ts";
import { preparedWrites } from "./prepared-writes.ts";

test("a statement is prepared once, outlives an error, and stays out of another's transaction", async () => {
  const { database, close } = await openEmbeddedDatabase(temporaryFolder());
  onTestFinished(close);
  await database.exec("CREATE TABLE note (id int PRIMARY KEY, text text)");
  const write = preparedWrites(database);
  const insert = (id, text = null) => write(Prisma.sql`INSERT INTO note VALUES (${id}, ${text})`);

  expect(await insert(0, "'; -- é")).toBe(1);
  await expect(insert(0)).rejects.toThrow("duplicate key");
  await expect(write(Prisma.sql`INSERT INTO nowhere VALUES (1)`)).rejects.toThrow("does not exist");
  const [, counts] = await Promise.all([
    database.transaction(async (within) => {
      await within.exec("DELETE FROM note");
      await within.rollback();
    }),
    Promise.all(Array.from({ length: 1100 }, (_, id) => insert(id + 1))),
  ]);
  expect(new Set(counts)).toEqual(new Set([1]));
  expect(await write(Prisma.sql`UPDATE note SET text = 'x' WHERE id < ${0}`)).toBe(0);

  const { rows } = await database.query("SELECT count(*)::int AS count, max(text) AS text FROM note");
  expect(rows).toEqual([{ count: 1101, text: "'; -- é" }]);
  expect((await database.query("SELECT FROM pg_prepared_statements")).rows).toHaveLength(2);
});
