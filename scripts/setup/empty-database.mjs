import { mkdirSync, rmSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";

const [folder = ""] = process.argv.slice(2);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const database = await PGlite.create(folder);
await database.close();
