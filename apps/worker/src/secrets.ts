import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Problem } from "@proofloop/engine/protocol";

/** A random value that is made at the first start and kept in a file that only its owner can read. */
export async function keptSecret(home: string, name: "token" | "secret"): Promise<string> {
  const path = join(home, name);
  if (!existsSync(path)) {
    await writeFile(`${path}.new`, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
  }
  const value = (await readFile(path, "utf8")).trim();
  if (value === "")
    throw new Problem("unavailable", `${path} is empty. Restore it, or delete it to have a new one made.`);
  return value;
}
