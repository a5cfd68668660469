import type { Engine, User } from "@proofloop/engine/api";

/** What the server that owns the engine hands to Next's routes. */
export interface Host {
  engine: Engine;
  /** Throws `unauthorized`, or `forbidden` for a request that another site made with the person's cookie. */
  authenticate(request: Request): User;
  /** The `Set-Cookie` value that signs a browser in. Throws `unauthorized` for a wrong token. */
  signIn(token: string, request: Request): string;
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
