import type { Octokit } from "@octokit/rest";
import { type Dispatcher, fetch, type RequestInit, type Response } from "undici";

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };
const REDIRECTS = [301, 302, 307, 308];

interface Connection {
  url: string;
  token: string | null;
  dispatcher: Dispatcher;
  signal?: AbortSignal;
}

/** GitHub answers for a renamed or transferred repository with a redirect. None may lead the token elsewhere. */
async function fetchWithinOrigin(address: string, init: RequestInit): Promise<Response> {
  const response = await fetch(address, { ...init, redirect: "manual" });
  if (!REDIRECTS.includes(response.status)) return response;
  await response.body?.cancel();
  const target = new URL(response.headers.get("location") ?? "", address);
  if (target.origin !== new URL(address).origin) throw new Error(`it redirects to ${target.origin}`);
  return fetch(target, { ...init, redirect: "error" });
}

export async function openClient({ url, token, dispatcher, signal }: Connection): Promise<Octokit> {
  // Loaded on first use, so that a server which never meets GitHub does not hold it in memory.
  const { Octokit } = await import("@octokit/rest");
  return new Octokit({
    baseUrl: url,
    auth: token ?? undefined,
    userAgent: "proofloop",
    log: SILENT,
    request: {
      fetch: (address: string, init: RequestInit) => fetchWithinOrigin(address, { ...init, dispatcher, signal }),
    },
  });
}
