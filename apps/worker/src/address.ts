import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { readFile, rename, rm, writeFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { HttpUrl } from "@proofloop/engine/protocol";
import { z } from "zod";

const FILE = "address.json";
const HANDSHAKE_PATH = "/.well-known/proofloop";
const HANDSHAKE_HEADER = "proofloop-handshake";
const HANDSHAKE_MS = 10_000;

/** What a running engine leaves in its data folder. After a kill it stays there, so it is only a hint. */
const Address = z.object({
  url: HttpUrl,
  pid: z.number(),
  /** A `command` runs tasks for as long as it lasts. A `reader` is a command that runs none. */
  role: z.enum(["server", "command", "reader"]),
  /** Made anew at each start, for the handshake. */
  key: z.string(),
});
export type Address = z.infer<typeof Address>;

export async function readAddress(home: string): Promise<Address | null> {
  try {
    return Address.parse(JSON.parse(await readFile(join(home, FILE), "utf8")));
  } catch {
    return null;
  }
}

/** Gives the way to take it back. */
export async function leaveAddress(home: string, address: Address): Promise<() => Promise<void>> {
  const path = join(home, FILE);
  const draft = `${path}.${address.pid}`;
  await writeFile(draft, `${JSON.stringify(address)}\n`, { mode: 0o600 });
  await rename(draft, path);
  return async () => {
    // A team's servers may share a folder.
    if ((await readAddress(home))?.key === address.key) await rm(path, { force: true });
  };
}

function signed(key: string, side: "caller" | "engine", nonce: string): string {
  return `${nonce}.${createHmac("sha256", key).update(`${side}:${nonce}`).digest("hex")}`;
}

/** The caller signs first, so that a stranger gets nothing against which to try guesses at a token. */
export function answeringHandshakes(keys: string[], handle: RequestListener): RequestListener {
  return (request, response) => {
    if (request.url !== HANDSHAKE_PATH) return handle(request, response);
    const given = Buffer.from(String(request.headers[HANDSHAKE_HEADER]));
    const [nonce = ""] = given.toString().split(".");
    const key = keys.find((each) => {
      const expected = Buffer.from(signed(each, "caller", nonce));
      return expected.length === given.length && timingSafeEqual(expected, given);
    });
    response.writeHead(key ? 204 : 401, key ? { [HANDSHAKE_HEADER]: signed(key, "engine", nonce) } : {}).end();
  };
}

/** Whether what listens at `url` knows `key`, which this doesn't give away. */
export async function knowsKey(url: string, key: string): Promise<boolean> {
  const nonce = randomBytes(16).toString("hex");
  try {
    const response = await fetch(`${url}${HANDSHAKE_PATH}`, {
      headers: { [HANDSHAKE_HEADER]: signed(key, "caller", nonce) },
      redirect: "manual",
      signal: AbortSignal.timeout(HANDSHAKE_MS),
    });
    await response.body?.cancel();
    return response.headers.get(HANDSHAKE_HEADER) === signed(key, "engine", nonce);
  } catch {
    return false;
  }
}
