import { appendFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";

const [folder = ""] = process.argv.slice(2);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const database = await PGlite.create(folder);
await database.close();
// WebAssembly never gives memory back, so the usual 128 MB of buffers would stay taken once a long task had filled them.
appendFileSync(join(folder, "postgresql.conf"), "shared_buffers = 16MB\n");
// Postgres needs its empty folders, which `npm pack` would drop.
for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
  if (entry.isDirectory()) writeFileSync(join(entry.parentPath, entry.name, ".keep"), "");
}
