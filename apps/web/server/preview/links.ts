import { createHmac, randomUUID } from "node:crypto";
import { PortNumber, Problem, TrustLevel, type User } from "@proofloop/engine/protocol";
import { EncryptJWT, jwtDecrypt } from "jose";
import { z } from "zod";

export const ENTRANCE = "/.proofloop/enter";
const TICKET_SECONDS = 60;
export const PASS_SECONDS = 8 * 3600;
const LOCAL = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

const Pass = z.object({
  user: z.object({ id: z.string(), trustLevel: TrustLevel }),
  taskId: z.string(),
  port: PortNumber,
});
type Pass = z.infer<typeof Pass>;

export interface PreviewLinks {
  /** An address that lets one browser in, for the next minute. `from` is the IDE's own. */
  link(pass: Pass, where: { path: string; from: string }): Promise<string>;
  isPreview(host: string | undefined): boolean;
  /** A ticket goes in a link, and is swapped for a pass, which goes in a cookie. Each holds for one host name. */
  seal(pass: Pass, as: "ticket" | "pass", host: string): Promise<string>;
  open(sealed: string, as: "ticket" | "pass", host: string): Promise<Pass | null>;
  /** Voids every ticket and pass of the user's. The IDE can't clear the cookies of other host names. */
  revoke(user: User): Promise<void>;
}

interface LinkParts {
  secret: string;
  previewUrl: string | null;
  /** Shared by all of a team's servers. */
  settings: { get(key: string): Promise<string | null>; set(key: string, value: string): Promise<void> };
}

const epochKey = ({ id }: User): string => `preview-epoch:${id}`;

function nameOf(host: string | undefined): string {
  return URL.parse(`http://${host}`)?.hostname ?? "";
}

/** Cookies ignore ports, so only a host name of its own keeps a preview from the IDE's, and from another preview's. */
export function previewLinks({ secret, previewUrl, settings }: LinkParts): PreviewLinks {
  const derive = (purpose: string): Buffer => createHmac("sha256", secret).update(purpose).digest();
  const key = derive("previews");
  const domains = ["localhost", ...(previewUrl ? [new URL(previewUrl).hostname] : [])];

  function parentOf(from: string): URL {
    if (LOCAL.test(nameOf(from))) return new URL(`http://localhost:${new URL(`http://${from}`).port}`);
    if (previewUrl) return new URL(previewUrl);
    throw new Problem(
      "conflict",
      "A preview needs a host name of its own. Reach the IDE as localhost, as through an SSH tunnel, or have its operator set PROOFLOOP_PREVIEW_URL.",
    );
  }

  const seal: PreviewLinks["seal"] = async (pass, as, host) =>
    new EncryptJWT({ ...pass, epoch: await settings.get(epochKey(pass.user)) })
      .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
      .setSubject(as)
      .setAudience(nameOf(host))
      .setExpirationTime(`${as === "ticket" ? TICKET_SECONDS : PASS_SECONDS}s`)
      .encrypt(key);

  return {
    seal,
    async open(sealed, as, host) {
      const opened = await jwtDecrypt(sealed, key, { subject: as, audience: nameOf(host) }).catch(() => null);
      if (!opened) return null;
      const pass = Pass.parse(opened.payload);
      return opened.payload.epoch === (await settings.get(epochKey(pass.user))) ? pass : null;
    },
    revoke: (user) => settings.set(epochKey(user), randomUUID()),
    isPreview: (host) => domains.includes(/^p\d+-[\da-f]{20}\.(.+?)\.?$/.exec(nameOf(host))?.[1] ?? ""),
    async link(pass, { path, from }) {
      const url = new URL(ENTRANCE, parentOf(from));
      url.hostname = `p${pass.port}-${derive(`preview of ${pass.taskId}`).toString("hex", 0, 10)}.${url.hostname}`;
      url.search = String(new URLSearchParams({ ticket: await seal(Pass.parse(pass), "ticket", url.host), path }));
      return url.href;
    },
  };
}
