import type { KeyObject } from "node:crypto";
import { messageOf, outsideUser, Problem, TrustLevel, type User } from "@proofloop/engine/protocol";
import { jwtVerify } from "jose";
import { z } from "zod";

const LONGEST_LIFE_SECONDS = 5 * 60;
/** How far the issuer's clock may run ahead. Expiry gets no such grace. */
const CLOCK_LEAD_SECONDS = 30;

const Claims = z.object({
  sub: z.string().regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u),
  iat: z.number(),
  exp: z.number(),
  dreamTrustLevel: TrustLevel.catch("observer"),
});

function refused(cause: string): Problem {
  return new Problem("unauthorized", `The JWT was refused: ${cause}`);
}

export async function userOfJwt(token: string, key: KeyObject | null): Promise<User> {
  if (!key) throw refused("this server trusts no issuer. Its operator can set PROOFLOOP_JWT_PUBLIC_KEY.");
  const { payload } = await jwtVerify(token, key, {
    algorithms: ["RS256", "ES256", "EdDSA", "Ed25519"],
    clockTolerance: CLOCK_LEAD_SECONDS,
  }).catch((error: unknown) => {
    throw refused(`${messageOf(error)}. Get a new one, signed with the issuer's key by RS256, ES256 or EdDSA.`);
  });
  const { data } = Claims.safeParse(payload);
  if (!data) throw refused("it needs the claims sub (up to 200 characters), iat and exp.");
  const now = Date.now() / 1000;
  if (data.exp <= now) throw refused("it has expired. Get a new one.");
  if (data.iat > now + CLOCK_LEAD_SECONDS) throw refused("its iat is in the future. Check the issuer's clock.");
  if (data.exp - data.iat > LONGEST_LIFE_SECONDS) throw refused("its iat and exp may be at most 5 minutes apart.");
  return outsideUser(data.sub, data.dreamTrustLevel);
}
