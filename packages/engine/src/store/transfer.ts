import { existsSync } from "node:fs";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import { isProblem, messageOf, Problem } from "../protocol/index.ts";
import { openEmbeddedDatabase } from "./embedded.ts";
import { connectMigrated } from "./postgres.ts";

const ROWS_AT_ONCE = 2000;
const BYTES_AT_ONCE = 4 * 1024 * 1024;
const TABLES = `SELECT tablename AS name FROM pg_tables
  WHERE schemaname = current_schema() AND tablename <> '_migrations' ORDER BY 1`;

type OnTable = (table: string, rows: number) => void;

/** The places of a table's rows, in groups of bounded size. One blob can outweigh thousands of events. */
async function* groupsOf(source: PGlite, table: string): AsyncGenerator<string[]> {
  await source.exec(
    `DECLARE walk CURSOR FOR SELECT ctid::text AS place, octet_length(_row::text) AS size FROM ${table} _row`,
  );
  let [group, bytes]: [string[], number] = [[], 0];
  for (;;) {
    const { rows } = await source.query<{ place: string; size: number }>(`FETCH ${ROWS_AT_ONCE} FROM walk`);
    if (rows.length === 0) break;
    for (const { place, size } of rows) {
      group.push(place);
      bytes += size;
      if (bytes < BYTES_AT_ONCE && group.length < ROWS_AT_ONCE) continue;
      yield group;
      [group, bytes] = [[], 0];
    }
  }
  if (group.length > 0) yield group;
  await source.exec("CLOSE walk");
}

/** The databases write and read the JSON themselves, so no value is ever a JavaScript number or date. */
async function copyTable(source: PGlite, target: pg.Client, table: string): Promise<number> {
  let copied = 0;
  for await (const places of groupsOf(source, table)) {
    const { rows } = await source.query<{ json: string }>(
      `SELECT json_agg(_row)::text AS json FROM ${table} _row WHERE ctid = ANY (string_to_array($1, ' ')::tid[])`,
      [places.join(" ")],
    );
    const { rowCount } = await target.query(
      `INSERT INTO ${table} OVERRIDING SYSTEM VALUE SELECT * FROM json_populate_recordset(NULL::${table}, $1)`,
      [rows[0]?.json],
    );
    if (rowCount !== places.length) throw new Error(`${table} took ${rowCount} of ${places.length} rows`);
    copied += rowCount;
  }
  return copied;
}

async function requireEmpty(target: pg.Client): Promise<void> {
  for (const { name } of (await target.query<{ name: string }>(TABLES)).rows) {
    const table = pg.escapeIdentifier(name);
    await target.query(`LOCK TABLE ${table}`);
    if ((await target.query(`SELECT FROM ${table} LIMIT 1`)).rowCount === 0) continue;
    throw new Problem(
      "conflict",
      `Postgres already has data, in the table ${table}, so nothing was copied. Name a new database in PROOFLOOP_DATABASE_URL, and start no server on it before the move.`,
    );
  }
}

async function copyAll(source: PGlite, target: pg.Client, onTable: OnTable): Promise<void> {
  await source.exec("BEGIN READ ONLY");
  await target.query("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0");
  await requireEmpty(target);

  // Foreign keys go and come back, as in a dump, so that the order of tables and rows doesn't matter.
  const { rows: keys } = await target.query<{ drop: string; add: string }>(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
    FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`);
  for (const { drop } of keys) await target.query(drop);
  for (const { name } of (await source.query<{ name: string }>(TABLES)).rows) {
    onTable(name, await copyTable(source, target, pg.escapeIdentifier(name)));
  }
  for (const { add } of keys) await target.query(add);

  const { rows: sequences } = await source.query<{ name: string; last: string }>(`
    SELECT quote_ident(sequencename) AS name, last_value::text AS last FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  for (const { name, last } of sequences) await target.query("SELECT setval($1, $2)", [name, last]);
  await target.query("ANALYZE; COMMIT");
}

/** Copies a stopped server's embedded database into an empty Postgres: all of it, or nothing. */
export async function transferToPostgres(home: string, url: string, onTable: OnTable): Promise<void> {
  if (!existsSync(join(home, "database"))) {
    throw new Problem("not_found", `${home} holds no database. Set PROOFLOOP_HOME to the data folder to move.`);
  }
  const { database, close } = await openEmbeddedDatabase(home);
  try {
    const target = await connectMigrated(url);
    // Ending the connection undoes a transaction that is still open.
    await copyAll(database, target, onTable).finally(() => target.end());
  } catch (error) {
    if (isProblem(error)) throw error;
    throw new Problem("unavailable", `The move failed (${messageOf(error)}). Put that right, and run it again.`);
  } finally {
    await close();
  }
}
