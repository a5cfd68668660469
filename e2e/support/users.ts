import { generateKeyPairSync } from "node:crypto";
import type { TrustLevel } from "@proofloop/engine/protocol";
import { type JWTPayload, SignJWT } from "jose";
import { z } from "zod";
import { type Client, createClient } from "./client.ts";
import type { Product } from "./product.ts";

export const PASSWORD = "a made-up password";

const issuer = generateKeyPairSync("ec", { namedCurve: "P-256" });
const WithSecret = z.object({ secret: z.string() });

/** The setting that makes a server trust `issueJwt`. */
export const ISSUER = { PROOFLOOP_JWT_PUBLIC_KEY: String(issuer.publicKey.export({ type: "spki", format: "pem" })) };

export function issueJwt(claims: JWTPayload): Promise<string> {
  const iat = Math.floor(Date.now() / 1000);
  return new SignJWT({ iat, exp: iat + 300, ...claims }).setProtectedHeader({ alg: "ES256" }).sign(issuer.privateKey);
}

export function cookiesOf({ headers }: Response): string {
  return headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .join("; ");
}

/** Invites someone, who joins and makes an API token. The client calls with that token. */
export async function addMember(
  product: Product,
  email: string,
  trustLevel: TrustLevel = "builder",
): Promise<Client & { id: string; cookie: string; token: string }> {
  const { secret: invitation } = WithSecret.parse(await product.call("POST /invitations", { email, trustLevel }));
  const post = (path: string, body: object, cookie = ""): Promise<Response> =>
    fetch(`${product.url}/api${path}`, { method: "POST", headers: { cookie }, body: JSON.stringify(body) });
  const joined = await post("/join", { invitation, name: email.split("@")[0], password: PASSWORD });
  if (!joined.ok) throw new Error(`Joining failed: ${await joined.text()}\n${product.output()}`);
  const cookie = cookiesOf(joined);
  const { secret: token } = WithSecret.parse(await (await post("/tokens", { name: "tests" }, cookie)).json());
  const client = createClient(product.url, token);
  return { ...client, id: String((await client.call("GET /me")).id), cookie, token };
}
