import { readdirSync, readFileSync } from "node:fs";
import type { PGlite } from "@electric-sql/pglite";
import { Problem } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";

export function readMigrations(): { name: string; sql: string }[] {
  return readdirSync(assetPath("prisma", "migrations"))
    .sort()
    .map((name) => ({ name, sql: readFileSync(assetPath("prisma", "migrations", name, "migration.sql"), "utf8") }));
}

/** Applies the SQL itself, because `prisma migrate` needs a native engine that it downloads. */
export async function migrate(database: PGlite): Promise<void> {
  const migrations = readMigrations();
  await database.transaction(async (transaction) => {
    await transaction.exec("CREATE TABLE IF NOT EXISTS _migrations (name text PRIMARY KEY)");
    const { rows } = await transaction.query<{ name: string }>("SELECT name FROM _migrations");
    const applied = new Set(rows.map(({ name }) => name));
    const unknown = [...applied].find((name) => !migrations.some((migration) => migration.name === name));
    if (unknown) {
      throw new Problem(
        "unavailable",
        `The data folder was last used by a newer Proofloop (it has the migration ${unknown}). Update this copy, or set PROOFLOOP_HOME to another folder.`,
      );
    }
    for (const { name, sql } of migrations.filter(({ name }) => !applied.has(name))) {
      await transaction.exec(sql);
      await transaction.query("INSERT INTO _migrations VALUES ($1)", [name]);
    }
  });
}
