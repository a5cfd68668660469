import pg from "pg";
import { readMigrations } from "./migrations.ts";

const ANSWER_MS = 5000;

/** Only reads, where opening the store would migrate a database that older processes may still be using. */
export async function inspectPostgres(url: string): Promise<{ version: string; pendingMigrations: number }> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: ANSWER_MS, query_timeout: ANSWER_MS });
  client.on("error", () => {});
  try {
    await client.connect();
    const { rows } = await client.query<{ version: string; migrated: boolean }>(
      "SELECT current_setting('server_version') AS version, to_regclass('_migrations') IS NOT NULL AS migrated",
    );
    const applied = rows[0]?.migrated ? (await client.query<{ name: string }>("TABLE _migrations")).rows : [];
    const pending = readMigrations().filter(({ name }) => !applied.some((row) => row.name === name));
    return { version: rows[0]?.version.split(" ")[0] ?? "", pendingMigrations: pending.length };
  } finally {
    await client.end();
  }
}
