import type { RequestListener } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { isLoopback } from "@proofloop/engine";
import { Problem } from "@proofloop/engine/protocol";
import type { Config } from "@proofloop/worker";
import { refuse } from "../rest/errors.ts";

function nameIn(authority: string): string {
  return URL.canParse(`http://${authority}`) ? new URL(`http://${authority}`).hostname.replace(/^\[|\]$|\.$/g, "") : "";
}

/**
 * Against DNS rebinding, in which a stranger's name comes to lead here. A server that its operator has opened to a
 * network and given no names answers to any, since it can't know them. A sign-in still holds for one name only.
 */
export function refusingForeignNames(
  { host, url, allowedHosts, telegram }: Config,
  handle: RequestListener,
): RequestListener {
  const named = [...allowedHosts, ...(url ? [new URL(url).host] : [])];
  if (!isLoopback(host) && named.length === 0) return handle;
  const ofWebhook = telegram?.webhook ? [new URL(telegram.webhook).host] : [];
  const known = new Set([...named, ...ofWebhook, host, hostname()].map(nameIn));
  known.delete("");
  return (request, response) => {
    const name = nameIn(request.headers.host ?? "localhost");
    if (isIP(name) || /(^|\.)localhost$/.test(name) || known.has(name)) return handle(request, response);
    const message = `Proofloop does not answer to the name "${name}". Its operator can add that to PROOFLOOP_ALLOWED_HOSTS.`;
    void refuse(response, new Problem("forbidden", message));
  };
}
