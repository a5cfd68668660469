import { readFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as glue from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { readMigrations } from "../packages/engine/src/store/migrations.ts";
import { assetPath } from "../packages/engine/src/support/assets.ts";

/** Node has it, but its types come only with the browser's. */
declare const WebAssembly: {
  instantiate(bytes: Buffer, imports: object): Promise<{ instance: { exports: { __wbindgen_start(): void } } }>;
};

const NO_DIFFERENCE = "-- This is an empty migration.";

async function loadSchemaEngine(): Promise<void> {
  const wasm = readFileSync(new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm")));
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
}

/** The SQL that would bring the migrations level with the schema, or null when they are. */
export async function missingMigration(): Promise<string | null> {
  await loadSchemaEngine();
  const database = new PGlite();
  for (const { sql } of readMigrations()) await database.exec(sql);
  const schema = { path: "schema.prisma", content: readFileSync(assetPath("prisma", "schema.prisma"), "utf8") };
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database));
  const engine = await glue.SchemaEngine.new({ datamodels: [[schema.path, schema.content]] }, () => {}, adapter);
  const { stdout } = await engine.diff({
    from: { tag: "schemaDatasource", files: [schema], configDir: "." },
    to: { tag: "schemaDatamodel", files: [schema] },
    filters: { externalTables: [], externalEnums: [] },
    script: true,
    exitCode: null,
  });
  await database.close();
  return !stdout || stdout.startsWith(NO_DIFFERENCE) ? null : stdout;
}
