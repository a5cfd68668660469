import { createHmac, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Problem } from "@proofloop/engine/protocol";

import type { Config } from "./config.ts";
import type { Place } from "./place.ts";

export interface Secrets {
  token: string;
  secret: string;
  callbackSecret: string;
  /** What Telegram must send with each call of the webhook. */
  webhookSecret: string;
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

function derivedSecret(teamSecret: string, name: keyof typeof FORMS): string {
  return FORMS[name](createHmac("sha256", teamSecret).update(name).digest());
}

/** A secret that a server with these settings would use. Unlike a server, this never makes one. */
export async function findSecret(place: Place, name: "token" | "secret"): Promise<string | null> {
  if (place.team) return place[name] ?? derivedSecret(place.team.secret, name);
  return place[name] ?? ((await readFile(join(place.home, name), "utf8").catch(() => "")).trim() || null);
}

/** Those that the settings lack are kept in the data folder. A team shares no folder, so there they follow from its secret. */
export async function readSecrets({ home, team, token, secret, callbackSecret }: Config): Promise<Secrets> {
  const made = async (name: keyof typeof FORMS): Promise<string> =>
    team ? derivedSecret(team.secret, name) : keptSecret(home, name);
  const own = secret ?? (await made("secret"));
  return {
    token: token ?? (await made("token")),
    secret: own,
    webhookSecret: createHmac("sha256", own).update("telegram-webhook").digest("base64url"),
    callbackSecret: callbackSecret ?? (await made("callback-secret")),
  };
}
