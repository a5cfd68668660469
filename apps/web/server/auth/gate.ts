import type { SignIns } from "@proofloop/engine";
import { OWNER, Problem, type User } from "@proofloop/engine/protocol";
import type { Config, Service } from "@proofloop/worker";
import type { Gate } from "../host.ts";
import { userOfJwt } from "./issuer.ts";
import { ownerProof } from "./owner.ts";
import { perMinute } from "./rate-limit.ts";

const JWT = /^eyJ[\w-]*\.[\w-]*\.[\w-]*$/;
const TRIES_PER_ADDRESS = 10;
/** Checking a password is slow on purpose, so strangers may not have the server do it without end. */
const TRIES_IN_ALL = 300;

/** SameSite is not enough: to a browser, every port of one host is the same site. */
function requireOwnPage({ headers }: Request): void {
  const [site, origin] = [headers.get("sec-fetch-site"), headers.get("origin")];
  const isOwn = site
    ? site === "same-origin" || site === "none"
    : origin === null || (URL.canParse(origin) && new URL(origin).host === headers.get("host"));
  if (isOwn) return;
  throw new Problem("forbidden", "Another site sent this request. Use Proofloop's own pages, or a bearer token.");
}

function wrongToken(): Problem {
  return new Problem(
    "unauthorized",
    "That token is wrong, or has been revoked. The owner's is in the link that Proofloop prints when it starts. A program may also send an API token from the account page.",
  );
}

interface Identifier {
  /** As `authenticate`, but not counted: for asking again about a connection that stays open. */
  identify(request: Request): Promise<User>;
}

export function createGate(
  { token, secret, instance, store }: Service,
  config: Config,
  onSignOut: (user: User) => Promise<void>,
): Gate & Identifier {
  // Cookies ignore ports, so two installations on one host need different names.
  const cookieName = `proofloop-${instance}`;
  const owner = ownerProof({ token, secret, cookieName });
  const countRequest = perMinute(config.requestsPerMinute, "requests");
  const countTry = perMinute(TRIES_PER_ADDRESS, "tries at a password");
  const countAnyTry = perMinute(TRIES_IN_ALL, "sign-ins");

  let opened: Promise<SignIns> | undefined;
  function signIns(): Promise<SignIns> {
    opened ??= store.openSignIns({ secret, cookiePrefix: cookieName });
    return opened;
  }
  const hasMemberCookie = ({ headers }: Request): boolean => headers.get("cookie")?.includes(`${cookieName}.`) ?? false;

  async function byBearer(bearer: string): Promise<User> {
    if (owner.isToken(bearer)) return OWNER;
    const user = await (JWT.test(bearer) ? userOfJwt(bearer, config.issuerKey) : store.accounts.userOfToken(bearer));
    if (!user) throw wrongToken();
    return user;
  }

  async function signedIn(request: Request): Promise<User | null> {
    const member = hasMemberCookie(request) ? await (await signIns()).memberOf(request.headers) : null;
    return owner.hasCookie(request) ? OWNER : member;
  }

  async function byCookie(request: Request): Promise<User> {
    const user = await signedIn(request);
    if (!user) throw new Problem("unauthorized", "Sign in, or send the header Authorization: Bearer TOKEN.");
    requireOwnPage(request);
    return user;
  }

  async function counted(user: User): Promise<User> {
    await countRequest(user.id);
    return user;
  }

  async function cookiesFor(form: Parameters<Gate["signIn"]>[0]): Promise<string[]> {
    if ("token" in form) return owner.isToken(form.token) ? [owner.setCookie] : Promise.reject(wrongToken());
    if ("email" in form) await countTry(form.email);
    await countAnyTry("all");
    const members = await signIns();
    return [owner.clearCookie, ...(await ("email" in form ? members.signIn(form) : members.join(form)))];
  }

  function identify(request: Request): Promise<User> {
    const bearer = /^bearer\s+(.*)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    return bearer === undefined ? byCookie(request) : byBearer(bearer);
  }

  return {
    identify,
    authenticate: (request) => identify(request).then(counted),
    authenticateJwt: (jwt) => userOfJwt(jwt, config.issuerKey).then(counted),
    async signIn(form, request) {
      requireOwnPage(request);
      const secure = request.headers.get("origin")?.startsWith("https:") ? "; Secure" : "";
      return (await cookiesFor(form)).map((cookie) => `${cookie}${secure}`);
    },
    async signOut(request) {
      requireOwnPage(request);
      const user = await signedIn(request);
      if (user) await onSignOut(user);
      return [owner.clearCookie, ...(hasMemberCookie(request) ? await (await signIns()).signOut(request.headers) : [])];
    },
  };
}
