import type { Engine } from "@proofloop/engine/api";
import type { JoinForm, PasswordForm, User } from "@proofloop/engine/protocol";
import type { PreviewLinks } from "./preview/links.ts";

/** Tells who is calling. Its methods throw `unauthorized`, `forbidden` for another site's request, or `too_many`. */
export interface Gate {
  /** By the bearer token or the browser's cookie. */
  authenticate(request: Request): Promise<User>;
  /** By the outside issuer's JWT alone. */
  authenticateJwt(token: string): Promise<User>;
  /** This and the next give `Set-Cookie` values. */
  signIn(form: { token: string } | PasswordForm | JoinForm, request: Request): Promise<string[]>;
  signOut(request: Request): Promise<string[]>;
}

/** What the server that owns the engine hands to Next's routes. */
export interface Host extends Gate {
  engine: Engine;
  /** Throws `unavailable` while no task could be taken. */
  checkHealth(): Promise<void>;
  isWebhookSecret(given: string): boolean;
  previewLink: PreviewLinks["link"];
  metrics(): Promise<string>;
  /** Logs a fault of ours, with no key in it. */
  reportFault(error: unknown): void;
}

// Routes are bundled apart from the server and get their own copy of every module, so a global is the only bridge.
const HOST = Symbol.for("proofloop.host");
const globals: typeof globalThis & { [HOST]?: Host } = globalThis;

export function provideHost(host: Host): void {
  globals[HOST] = host;
}

export function getHost(): Host {
  const host = globals[HOST];
  if (!host) throw new Error("These routes need Proofloop's own server. Start it with `npm start`, not `next start`.");
  return host;
}
