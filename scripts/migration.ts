import { mkdirSync, writeFileSync } from "node:fs";
import { readMigrations } from "../packages/engine/src/store/migrations.ts";
import { assetPath } from "../packages/engine/src/support/assets.ts";
import { missingMigration } from "./schema-diff.ts";

const [name] = process.argv.slice(2);
const sql = await missingMigration();

if (sql === null) {
  console.log("The migrations match prisma/schema.prisma.");
} else if (name === undefined || !/^\w+$/.test(name)) {
  console.error(`prisma/schema.prisma has changed. Run "npm run migration -- a_short_name" to write:\n\n${sql}`);
  process.exitCode = 1;
} else {
  const folder = assetPath("prisma", "migrations", `${String(readMigrations().length + 1).padStart(4, "0")}_${name}`);
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}/migration.sql`);
}
