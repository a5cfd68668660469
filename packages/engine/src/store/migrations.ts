import { readdirSync, readFileSync } from "node:fs";
import { Problem } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";

/** Runs any number of statements on one connection, and gives the rows of the last. */
type Execute = (sql: string) => Promise<Record<string, unknown>[]>;

export function readMigrations(): { name: string; sql: string }[] {
  return readdirSync(assetPath("prisma", "migrations"))
    .sort()
    .map((name) => ({ name, sql: readFileSync(assetPath("prisma", "migrations", name, "migration.sql"), "utf8") }));
}

/**
 * Applies the SQL itself, because `prisma migrate` needs a native engine that it downloads. Processes that start
 * together take turns at the lock. After a failure, closing the connection undoes it all.
 */
export async function migrate(execute: Execute): Promise<void> {
  const migrations = readMigrations();
  const rows = await execute(`
    BEGIN;
    SELECT pg_advisory_xact_lock(hashtext('proofloop migrations'));
    CREATE TABLE IF NOT EXISTS _migrations (name text PRIMARY KEY);
    SELECT name FROM _migrations`);
  const applied = rows.map(({ name }) => name);
  const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new Problem(
      "unavailable",
      `The database was last used by a newer Proofloop (it has the migration ${unknown}). Update this copy.`,
    );
  }
  for (const { name, sql } of migrations.filter(({ name }) => !applied.includes(name))) {
    await execute(`${sql}; INSERT INTO _migrations VALUES ('${name}')`);
  }
  await execute("COMMIT");
}
