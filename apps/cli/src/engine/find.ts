import { Problem } from "@proofloop/engine/protocol";
import { type Address, findSecret, knowsKey, localUrl, type Place, readAddress } from "@proofloop/worker/find";
import type { Door } from "../api-client.ts";

/** An API token or an outside issuer's JWT, which only a server that is already there can know. */
const ISSUED_TOKEN = /^(plt_[\w-]{43}|eyJ[\w-]*\.[\w-]*\.[\w-]*)$/;

export type Found = Door & Pick<Address, "role">;

async function requireToken(place: Place): Promise<string> {
  const token = await findSecret(place, "token");
  if (token) return token;
  throw new Problem(
    "unauthorized",
    `There is no token in ${place.home}. Set PROOFLOOP_TOKEN to the server's or to an API token, or PROOFLOOP_HOME to the server's data folder.`,
  );
}

/**
 * The engine that runs elsewhere, if any does. One that the person named is taken on trust, and is not asked yet.
 * Any other has to show that it is this data folder's, since anything may listen on a port.
 */
export async function findEngine(place: Place): Promise<Found | null> {
  if (place.url) return { url: place.url, token: await requireToken(place), role: "server" };
  const address = await readAddress(place.home);
  if (address && (await knowsKey(address.url, address.key))) {
    return { url: address.url, token: await requireToken(place), role: address.role };
  }
  const [url, token] = [localUrl(place), await findSecret(place, "token")];
  if (!token) return null;
  return ISSUED_TOKEN.test(token) || (await knowsKey(url, token)) ? { url, token, role: "server" } : null;
}
