import { z } from "zod";
import { redactText } from "../keys/redaction.ts";
import { messageOf } from "../protocol/index.ts";
import { formsOf } from "./credentials.ts";

const MAX_QUOTED_CHARACTERS = 500;
const UNSTATED_WAIT_MS = 60_000;
const OUTAGE_WAIT_MS = 1000;

const Detail = z.object({ code: z.string(), field: z.string(), message: z.string() }).partial();
const Refusal = z.object({
  response: z.object({
    status: z.number(),
    headers: z.record(z.string(), z.coerce.string()),
    data: z.object({ message: z.string(), errors: z.array(Detail).catch([]) }).catch({ message: "", errors: [] }),
  }),
});
type Answer = z.infer<typeof Refusal>["response"];

/** Why a call to GitHub failed. */
export interface Fault {
  kind: "refused" | "rate_limit" | "outage";
  /** A sentence, with GitHub's own words. */
  cause: string;
  /** An order, without a full stop. */
  fix: string;
  /** How long until another try could succeed. Null when waiting won't help. */
  waitMs: number | null;
}

function answerOf(error: unknown): Answer | undefined {
  return Refusal.safeParse(error).data?.response;
}

function wordsOf({ data: { message, errors } }: Answer): string {
  const details = errors.map(({ code, field, message }) => message ?? `${field} is ${code}`);
  return [message, ...details].filter(Boolean).join(": ");
}

export function saysAlreadyExists(error: unknown): boolean {
  const answer = answerOf(error);
  return answer?.status === 422 && wordsOf(answer).includes("already exists");
}

function rateLimitWait({ status, headers, data }: Answer): number | null {
  if (status !== 403 && status !== 429) return null;
  const retryAfter = Number(headers["retry-after"]);
  if (retryAfter >= 0) return retryAfter * 1000;
  const untilReset = Number(headers["x-ratelimit-reset"]) * 1000 - Date.now();
  if (headers["x-ratelimit-remaining"] === "0" && Number.isFinite(untilReset)) return Math.max(untilReset, 1000);
  return status === 429 || /rate limit/i.test(data.message) ? UNSTATED_WAIT_MS : null;
}

function fixFor({ status, headers, data }: Answer): string {
  const needed = /^[\w=,; ]{1,200}$/.exec(headers["x-accepted-github-permissions"] ?? "")?.[0];
  if (status === 403 && needed) return `Connect a token that has the permission ${needed} on the repository`;
  if (status === 401) return "Connect a token that is valid and has not expired";
  if (status === 403 || status === 404) {
    return "Connect a token that may read and write the repository's contents and pull requests";
  }
  if (status === 409) return "The branch no longer ends in the proven commit, so review and merge it on GitHub";
  if (data.errors.some(({ field }) => field === "base")) return "Restore the branch that the task started from";
  return "Put that right on GitHub";
}

export function faultOf(error: unknown, token: string): Fault {
  const quote = (words: string): string =>
    redactText(words, formsOf(token)).slice(0, MAX_QUOTED_CHARACTERS).replace(/\.$/, "");
  const outage = { kind: "outage", waitMs: OUTAGE_WAIT_MS } as const;
  const answer = answerOf(error);
  if (!answer) {
    const words = error instanceof z.ZodError ? "its answer is not that of GitHub's API" : messageOf(error);
    const fix = "Check PROOFLOOP_GITHUB_URL and the server's network";
    return { ...outage, cause: `GitHub could not be reached: ${quote(words)}.`, fix };
  }
  const cause = `GitHub answered ${answer.status}: ${quote(wordsOf(answer)) || "no reason given"}.`;
  if (answer.status >= 500) return { ...outage, cause, fix: "Wait until GitHub works again" };
  const waitMs = rateLimitWait(answer);
  if (waitMs === null) return { kind: "refused", cause, fix: fixFor(answer), waitMs };
  return { kind: "rate_limit", cause, fix: `Wait ${Math.ceil(waitMs / 60_000)} min for its rate limit`, waitMs };
}
