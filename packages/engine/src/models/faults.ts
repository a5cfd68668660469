import { z } from "zod";
import { messageOf } from "../protocol/index.ts";
import { retryAfterMs } from "../support/retry-after.ts";
import { isObject } from "./json.ts";

const LONGEST_QUOTE = 400;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** An error as a server reported it, whichever way it wraps them. */
export interface Fault {
  /** Null when it came under HTTP 200. */
  status: number | null;
  /** Its type, codes and message, to be matched against. */
  signs: string;
  message: string;
  retryAfterMs: number | null;
}

const SdkError = z.object({
  status: z.number().optional(),
  error: z.unknown().optional(),
  headers: z.unknown().optional(),
});
const HeaderReader = z.custom<Pick<Headers, "get">>(
  (value) => typeof value === "object" && value !== null && "get" in value,
);

function unwrap(body: unknown): unknown {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  return isObject(first) && first.error ? first.error : first;
}

function askedWaitMs(headers: Pick<Headers, "get"> | undefined): number | null {
  const exact = Number.parseFloat(headers?.get("retry-after-ms") ?? "");
  return Number.isFinite(exact) ? Math.max(0, exact) : retryAfterMs(headers?.get("retry-after"));
}

/** Gemini names the wait in its message alone, and so does OpenAI in mid-stream: "try again in 1m12.5s". */
function namedWaitMs(message: string): number | null {
  const wait = /\b(?:retry|try again) in ((?:\d+(?:\.\d+)?(?:ms|[hms]))+)\b/.exec(message)?.[1];
  const parts = wait
    ?.match(/[\d.]+\D+/g)
    ?.map((part) => Number.parseFloat(part) * (UNIT_MS[part.replace(/[\d.]/g, "")] ?? 0));
  return parts ? Math.ceil(parts.reduce((sum, ms) => sum + ms)) : null;
}

/** Null for an error that no server reported, such as a failure to connect. */
export function faultOf(error: unknown): Fault | null {
  const reported = SdkError.safeParse(error).data;
  if (!reported?.status && !reported?.error) return null;
  const body = unwrap(reported.error) ?? messageOf(error);
  const signs = typeof body === "string" ? body : JSON.stringify(body);
  const fields = isObject(body) ? body : {};
  const own = typeof fields.message === "string" ? fields.message : signs;
  // OpenRouter itself says only that the provider returned an error.
  const relayed = isObject(fields.metadata) ? fields.metadata.raw : null;
  return {
    // OpenRouter puts the status of a failure in mid-stream into its code.
    status: reported.status ?? (typeof fields.code === "number" ? fields.code : null),
    signs,
    message: typeof relayed === "string" ? `${own}: ${relayed}` : own,
    retryAfterMs: askedWaitMs(HeaderReader.safeParse(reported.headers).data) ?? namedWaitMs(signs),
  };
}

/** Someone else's words, fit to show: on one line, short, and without the key, even as a server masks it. */
export function quote(text: string, key: string | null): string {
  const forms = key ? [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key), btoa(key)] : [];
  const hidden = forms
    .reduce((rest, form) => rest.replaceAll(form, "[key]"), text)
    .slice(0, LONGEST_QUOTE * 4)
    .replace(/[\w-]+\*{3,}[\w-]*/g, "[key]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return (hidden.length > LONGEST_QUOTE ? `${hidden.slice(0, LONGEST_QUOTE)}…` : hidden).toWellFormed();
}
