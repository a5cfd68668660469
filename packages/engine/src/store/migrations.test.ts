import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { openEmbeddedStore } from "./embedded.ts";

test("a first start that was cut off is made good, and a folder from a newer version is refused unharmed", async () => {
  const home = temporaryFolder();
  writeFiles(home, { "database.new/PG_VERSION": "half" });
  const first = await openEmbeddedStore(home);
  await first.settings.set("kept", "yes");
  await first.close();

  async function query(sql) {
    const database = await PGlite.create(join(home, "database"));
    const { rows } = await database.query(sql);
    await database.close();
    return rows;
  }
  await query("INSERT INTO _migrations VALUES ('9999_future')");
  await expect(openEmbeddedStore(home)).rejects.toThrow(/newer Proofloop.*9999_future.*Update/);
  expect(await query('SELECT value FROM "Setting"')).toEqual([{ value: "yes" }]);
});
