import type { Octokit } from "@octokit/rest";
import { type Dispatcher, fetch, type RequestInit } from "undici";

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

interface Connection {
  url: string;
  token: string | null;
  dispatcher: Dispatcher;
  signal?: AbortSignal;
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
      fetch: (address: string, init: RequestInit) => fetch(address, { ...init, dispatcher, signal, redirect: "error" }),
    },
  });
}
