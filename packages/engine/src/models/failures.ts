import { ZodError } from "zod";
import type { Connection, ModelFailure } from "../ports/models.ts";
import { messageOf } from "../protocol/index.ts";
import { BrokenReply } from "./attempt.ts";
import { type Fault, faultOf, quote } from "./faults.ts";
import { statedWindow } from "./windows.ts";

const LONGEST_WAIT_MS = 5 * 60_000;
const DAY_MS = 24 * 3_600_000;

const SPENT =
  /insufficient_quota|spend_limit|billing_error|credit.balance|(out of|insufficient|available|have any) credits|credits are depleted|usage limits|, limit: 0\b/i;
/** Gemini names a wait of seconds even then. */
const SPENT_FOR_TODAY = /"quotaId":"\w*PerDay/;
/** OpenAI calls it a rate limit, though no wait lets such a request through. */
const OVER_A_MINUTES_TOKENS = /request too large for .* tokens per min/i;
const TOO_LONG =
  /prompt is too long|context.(length|window|size|limit)|maximum prompt length|too many (input )?tokens|exceeds the maximum number of tokens/i;
const STALE_REASONING =
  /different conversation|invalid .?signature|thinking.? blocks?|encrypted.content|'reasoning'|thought.signature/i;
const WRONG_KEY = /authentication_error|invalid_api_key|(incorrect|invalid|valid) api.key|api.key.(not.valid|invalid)/i;
const UNKNOWN_MODEL = /model_not_found|invalid.model|not a valid model|unknown model/i;
const UNSCOPED_KEY = /anthropic-workspace-id/;
const MISWRITTEN_CALL = /function_call_filter|tool_use_failed/;
const REFUSED_IN_STREAM = /invalid_|permission_error|not_found_error|_policy|_mismatch/;
const UNTRUSTED = /certificate|wrong version number/i;

interface Subject {
  connection: Connection;
  modelId: string;
  idleMs: number;
}

const fatal = (message: string): ModelFailure => ({ kind: "fatal", message });
const transient = (message: string, retryAfterMs: number | null = null): ModelFailure => ({
  kind: "transient",
  message,
  retryAfterMs,
});

function duration(ms: number): string {
  if (ms >= 2 * 3_600_000) return `${Math.round(ms / 3_600_000)} hours`;
  return ms >= 120_000 ? `${Math.round(ms / 60_000)} minutes` : `${ms / 1000} seconds`;
}

function urlAdvice({ api }: Connection): string {
  return `Check the base URL, which ${api === "messages" ? "is given without /v1" : "usually ends in /v1"}.`;
}

function explainFault(fault: Fault, { connection, modelId }: Subject): ModelFailure {
  const { status, signs, retryAfterMs } = fault;
  const server = new URL(connection.url).host;
  const said = `It said${status ? ` (HTTP ${status})` : ""}: ${quote(fault.message, connection.key)}`;
  const mayPass = status === null ? !REFUSED_IN_STREAM.test(signs) : status >= 500 || [408, 409, 429].includes(status);

  if (status === 402 || SPENT.test(signs)) {
    const message = `The account at ${server} has spent its credit or quota. Add credit or raise its limit, or use another key. ${said}`;
    return { kind: "fatal", message, isExhausted: true };
  }
  if (SPENT_FOR_TODAY.test(signs)) {
    const message = `The account at ${server} has spent today's quota for ${modelId}, which comes back within a day.`;
    return { kind: "fatal", message, isExhausted: true, retryAfterMs: DAY_MS };
  }
  if (UNSCOPED_KEY.test(signs))
    return fatal(
      `${server} needs to know this key's workspace. In Anthropic's console, make a key that is scoped to one workspace, and use that.`,
    );
  if (status === 401 || WRONG_KEY.test(signs)) {
    if (connection.key === null) return fatal(`${server} needs an API key. Add one for this provider.`);
    return fatal(
      `${server} did not accept the API key. Check that it is whole, still active and meant for this provider.`,
    );
  }
  if (status === 403)
    return fatal(
      `${server} does not let this key use ${modelId}. Check the key's permissions, or choose another model. ${said}`,
    );
  if (status === 413 || OVER_A_MINUTES_TOKENS.test(signs) || (status !== 429 && TOO_LONG.test(signs))) {
    return {
      kind: "too_long",
      message: `The conversation is too long for ${modelId}. Choose a model or setting with a larger context. ${said}`,
      window: statedWindow(signs),
    };
  }
  if (status === 404 || UNKNOWN_MODEL.test(signs)) {
    return fatal(
      `${server} does not know the model "${modelId}". Check its name. If that is right: ${urlAdvice(connection)} ${said}`,
    );
  }
  if (status !== null && status >= 300 && status < 400) {
    return fatal(
      `${server} answered with a redirect, which is never followed with a key. Set the base URL to the final address.`,
    );
  }
  if (MISWRITTEN_CALL.test(signs)) return transient(`${modelId} wrote a tool call that ${server} threw away. ${said}`);
  if (!mayPass) {
    if (STALE_REASONING.test(signs))
      return { kind: "stale_reasoning", message: `${server} no longer accepts the earlier reasoning. ${said}` };
    return fatal(
      `${server} refused the request. Check that ${modelId} can call tools there, or choose another model. ${said}`,
    );
  }
  if (retryAfterMs !== null && retryAfterMs > LONGEST_WAIT_MS) {
    const message = `${server} asks for a wait of ${duration(retryAfterMs)}. ${said}`;
    return { kind: "fatal", message, isExhausted: true, retryAfterMs };
  }
  const isLimit = status === 429 || /rate_limit/.test(signs);
  return transient(
    `${server} ${isLimit ? "is limiting the rate of requests" : "is overloaded or had an error"}. ${said}`,
    retryAfterMs,
  );
}

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return error.errors[0];
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export function explainFailure(error: unknown, subject: Subject): ModelFailure {
  const { connection, idleMs } = subject;
  const server = new URL(connection.url).host;
  if (error instanceof BrokenReply) {
    if (error.how === "web_page") return fatal(`${server} answered with a web page. ${urlAdvice(connection)}`);
    return transient(
      error.how === "silent"
        ? `${server} wrote nothing for ${duration(idleMs)}.`
        : `The reply from ${server} broke off before its end.`,
    );
  }
  if (error instanceof ZodError || error instanceof SyntaxError) {
    return transient(`The reply from ${server} is not in the ${connection.api} format. ${urlAdvice(connection)}`);
  }
  const fault = faultOf(error);
  if (fault) return explainFault(fault, subject);
  const cause = quote(messageOf(rootCause(error)), connection.key);
  if (UNTRUSTED.test(cause)) {
    return fatal(
      `No secure connection to ${server} could be made (${cause}). Check that it serves HTTPS, and name a private authority's certificate in NODE_EXTRA_CA_CERTS.`,
    );
  }
  return transient(
    `${server} could not be reached, or hung up (${cause}). Check that the server is running, its URL, and any proxy settings.`,
  );
}
