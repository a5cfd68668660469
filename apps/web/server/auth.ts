import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { User } from "@proofloop/engine/api";
import { Problem } from "@proofloop/engine/protocol";
import type { Host } from "./host.ts";

const OWNER: User = { id: "owner" };
const COOKIE_SECONDS = 90 * 24 * 3600;

function isSame(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** SameSite is not enough: to a browser, every port of one host is the same site. */
function isFromOwnPage({ headers }: Request): boolean {
  const site = headers.get("sec-fetch-site");
  if (site) return site === "same-origin" || site === "none";
  const origin = headers.get("origin");
  return origin === null || (URL.canParse(origin) && new URL(origin).host === headers.get("host"));
}

/** The owner signs in with one token. A browser swaps it for a cookie, which a new token or secret voids. */
export function ownerAuth({
  token,
  secret,
  instance,
}: Record<"token" | "secret" | "instance", string>): Pick<Host, "authenticate" | "signIn"> {
  // Cookies ignore ports, so two instances on one host need different names.
  const cookie = `proofloop-${instance}=${createHmac("sha256", secret).update(`browser:${token}`).digest("base64url")}`;

  function requireToken(given: string): void {
    if (isSame(given, token)) return;
    throw new Problem(
      "unauthorized",
      "That token is wrong. Use the one in the link that Proofloop prints when it starts, or the value of PROOFLOOP_TOKEN.",
    );
  }

  return {
    authenticate(request) {
      const bearer = /^bearer\s+(.*)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
      if (bearer !== undefined) {
        requireToken(bearer);
        return OWNER;
      }
      const cookies = request.headers.get("cookie")?.split(";") ?? [];
      if (!cookies.some((given) => isSame(given.trim(), cookie))) {
        throw new Problem(
          "unauthorized",
          "Sign in with the link that Proofloop prints when it starts, or send the header Authorization: Bearer TOKEN.",
        );
      }
      if (!isFromOwnPage(request))
        throw new Problem("forbidden", "Another site sent this request. Use Proofloop's own pages, or a bearer token.");
      return OWNER;
    },
    signIn(given, request) {
      requireToken(given);
      const secure = request.headers.get("origin")?.startsWith("https:") ? "; Secure" : "";
      return `${cookie}; Path=/; Max-Age=${COOKIE_SECONDS}; HttpOnly; SameSite=Strict${secure}`;
    },
  };
}
