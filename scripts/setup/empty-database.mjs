import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";

const [folder = ""] = process.argv.slice(2);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const database = await PGlite.create(folder);
await database.close();
// WebAssembly never gives memory back, so the usual 128 MB of buffers would stay taken once a long task had filled them.
appendFileSync(join(folder, "postgresql.conf"), "shared_buffers = 16MB\n");
