import { setTimeout } from "node:timers/promises";
import type { Octokit } from "@octokit/rest";
import { z } from "zod";
import type { GitHub } from "../ports/github.ts";
import { Problem, type ProblemCode } from "../protocol/index.ts";
import { createOutbound } from "../support/outbound.ts";
import { openClient } from "./client.ts";
import { faultOf } from "./faults.ts";
import { labelledIssues } from "./issues.ts";
import { merge, propose } from "./pull-requests.ts";
import { siteOf } from "./site.ts";

const LIMITS = { headersTimeout: 30_000, bodyTimeout: 30_000, maxResponseSize: 16 * 1024 ** 2 };
const DELIVERY_ATTEMPTS = 3;
const LONGEST_WAIT_MS = 60_000;

const Account = z.object({ login: z.string() });

export interface GitHubOptions {
  /** The API's root. */
  url: string;
  /** The server's token, for users who have saved none. */
  token: string | null;
  savedToken(user: string): Promise<string | null>;
}

export function createGitHub({ url, token: serverToken, savedToken }: GitHubOptions): GitHub {
  const outbound = createOutbound(LIMITS);

  async function clientFor(token: string | null, signal?: AbortSignal): Promise<Octokit> {
    return openClient({ url, token, signal, dispatcher: await outbound(new URL(url), {}) });
  }

  /** A person waits for the answer, so nothing is tried again. */
  async function askOnce(
    token: string,
    refusal: ProblemCode,
    ask: (client: Octokit) => Promise<unknown>,
  ): Promise<void> {
    await ask(await clientFor(token)).catch((error: unknown) => {
      const { kind, cause, fix } = faultOf(error, token);
      const codes = { refused: refusal, rate_limit: "too_many", outage: "unavailable" } as const;
      throw new Problem(codes[kind], `${cause} ${fix}.`);
    });
  }

  return {
    repositoryAt: siteOf(url).repositoryAt,
    async tokenOf(user) {
      const saved = await savedToken(user);
      if (saved) return { token: saved, source: "saved" };
      return serverToken ? { token: serverToken, source: "environment" } : null;
    },
    test: (token) =>
      askOnce(token, "invalid_input", async (client) => Account.parse((await client.users.getAuthenticated()).data)),
    merge: (token, merger) => askOnce(token, "conflict", (client) => merge(client, merger)),
    issues: async (token, wish, signal) =>
      labelledIssues(await clientFor(token, signal), wish).catch((error: unknown) => {
        const { cause, fix } = faultOf(error, token ?? "");
        throw new Problem("repository_error", `The issues can't be read. ${cause} ${fix}.`);
      }),
    async propose(token, proposal, signal) {
      const client = await clientFor(token, signal);
      for (let attempt = 1; ; attempt++) {
        try {
          return await propose(client, proposal);
        } catch (error) {
          signal.throwIfAborted();
          const { cause, fix, waitMs } = faultOf(error, token);
          if (waitMs === null || waitMs > LONGEST_WAIT_MS || attempt === DELIVERY_ATTEMPTS) {
            const outcome = `The branch ${proposal.head} is pushed, but its pull request could not be written.`;
            throw new Problem("delivery_failed", `${outcome} ${cause} ${fix}, then resume the task.`);
          }
          await setTimeout(waitMs, undefined, { signal });
        }
      }
    },
  };
}
