import { createHash, createHmac, timingSafeEqual } from "node:crypto";

const COOKIE_SECONDS = 90 * 24 * 3600;
const COOKIE_RULES = "Path=/; HttpOnly; SameSite=Strict";

/** The owner signs in with one token. A browser swaps it for a cookie, which a new token or secret voids. */
export interface OwnerProof {
  isToken(given: string): boolean;
  hasCookie(request: Request): boolean;
  setCookie: string;
  clearCookie: string;
}

export function isSame(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

export function ownerProof({
  token,
  secret,
  cookieName,
}: Record<"token" | "secret" | "cookieName", string>): OwnerProof {
  const cookie = `${cookieName}=${createHmac("sha256", secret).update(`browser:${token}`).digest("base64url")}`;
  return {
    isToken: (given) => isSame(given, token),
    hasCookie: ({ headers }) => (headers.get("cookie") ?? "").split(";").some((given) => isSame(given.trim(), cookie)),
    setCookie: `${cookie}; Max-Age=${COOKIE_SECONDS}; ${COOKIE_RULES}`,
    clearCookie: `${cookieName}=; Max-Age=0; ${COOKIE_RULES}`,
  };
}
