import { createHmac, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Problem } from "@proofloop/engine/protocol";

import type { Config } from "./config.ts";

export interface Secrets {
  token: string;
  secret: string;
  callbackSecret: string;
}

const FORMS = {
  token: (bytes: Buffer) => bytes.toString("base64url"),
  secret: (bytes: Buffer) => bytes.toString("base64url"),
  "callback-secret": (bytes: Buffer) => `whsec_${bytes.toString("base64")}`,
};

/** A random value that is made at the first start and kept in a file that only its owner can read. */
async function keptSecret(home: string, name: keyof typeof FORMS): Promise<string> {
  const path = join(home, name);
  if (!existsSync(path)) {
    await writeFile(`${path}.new`, `${FORMS[name](randomBytes(32))}\n`, { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
  }
  const value = (await readFile(path, "utf8")).trim();
  if (value === "")
    throw new Problem("unavailable", `${path} is empty. Restore it, or delete it to have a new one made.`);
  return value;
}

/** Those that the settings lack are kept in the data folder. A team shares no folder, so there they follow from its secret. */
export async function readSecrets({ home, team, token, secret, callbackSecret }: Config): Promise<Secrets> {
  const made = async (name: keyof typeof FORMS): Promise<string> =>
    team ? FORMS[name](createHmac("sha256", team.secret).update(name).digest()) : keptSecret(home, name);
  return {
    token: token ?? (await made("token")),
    secret: secret ?? (await made("secret")),
    callbackSecret: callbackSecret ?? (await made("callback-secret")),
  };
}
