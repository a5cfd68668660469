import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { messageOf } from "../../protocol/index.ts";
import { onLoopback } from "../loopback.ts";
import { describeModels } from "./catalog.ts";
import { chatFormat } from "./chat.ts";
import { complete } from "./completion.ts";
import { check, type Format, Rejection } from "./format.ts";
import { messagesFormat } from "./messages.ts";
import { createPromptCache, promptTokens } from "./prompt-cache.ts";
import { responsesFormat } from "./responses.ts";
import type { ScriptedReply, SeenRequest, StandInOptions } from "./script.ts";
import { sendJson, sendStream } from "./send.ts";

export type { Script, ScriptedCall, ScriptedReply, SeenMessage, SeenRequest, StandInOptions } from "./script.ts";

export interface ModelStandIn {
  /** The root, as Anthropic's base URL is given. OpenAI's is `${url}/v1`. */
  url: string;
  /** The requests that reached the script, in order. */
  requests: SeenRequest[];
  /** The model requests that the real service would have refused, and what a script threw. */
  rejections: { status: number; message: string }[];
  /** The paths of all GET requests. */
  lookups: string[];
  close(): Promise<void>;
}

interface Service extends Pick<ModelStandIn, "requests" | "rejections" | "lookups"> {
  options: StandInOptions & { contextWindow: number };
  countInput: ReturnType<typeof createPromptCache>;
  /** The models that have been called, which is when Ollama loads one. */
  loaded: Set<string>;
}

const FORMATS: Record<string, Format> = {
  "/v1/messages": messagesFormat,
  "/v1/responses": responsesFormat,
  "/v1/chat/completions": chatFormat,
};

function checkKey({ headers }: IncomingMessage, key: string | null, format: Format): void {
  const sent = (format === messagesFormat && headers["x-api-key"]) || headers.authorization?.replace(/^Bearer /, "");
  // Real services echo a part of a wrong key. This one echoes all of it, so that a leak shows.
  if (key !== null && sent !== key) throw new Rejection(`Incorrect API key provided: ${sent}`, 401, "invalid_api_key");
}

function parseBody(raw: string): unknown {
  if (!/\\ud[89a-f]/i.test(raw)) return JSON.parse(raw);
  return JSON.parse(raw, (key, value: unknown) => {
    check(
      key.isWellFormed() && (typeof value !== "string" || value.isWellFormed()),
      "The body is not valid JSON: lone surrogate",
    );
    return value;
  });
}

function sendScriptedError(
  response: ServerResponse,
  error: NonNullable<ScriptedReply["httpError"]>,
  usualBody: unknown,
): void {
  if (error.retryAfter !== undefined) response.setHeader("retry-after", error.retryAfter);
  for (const [name, value] of Object.entries(error.headers ?? {})) response.setHeader(name, value);
  sendJson(response, error.status, error.body ?? usualBody);
}

async function generate(service: Service, format: Format, response: ServerResponse): Promise<void> {
  const { options } = service;
  const { headers } = response.req;
  const raw = (await buffer(response.req)).toString();
  const { seen, prompt, streamed, answer } = format.accept(parseBody(raw), options, headers);
  service.loaded.add(seen.model);
  if (promptTokens(prompt) > options.contextWindow) throw format.tooLong(promptTokens(prompt), options);

  const submitTool = seen.toolNames.find((name) => name.startsWith("submit_")) ?? null;
  // An image is read as a message with no text, which belongs to the text after it.
  const messages = seen.messages.filter(
    ({ role, text }, index, all) => role !== "user" || text !== "" || all[index + 1]?.role !== "user",
  );
  const request = { ...seen, messages, api: format.api, submitTool, raw, headers };
  if (options.keepsRequests !== false) service.requests.push(request);
  const reply = await options.script(request);
  if (reply.httpError) {
    const { status, message = "The service failed." } = reply.httpError;
    return sendScriptedError(response, reply.httpError, format.errorBody(new Rejection(message, status), options));
  }

  const completion = complete(reply, seen.maxOutputTokens);
  const usage = { ...service.countInput(seen.model, prompt), output: completion.tokens, ...reply.usage };
  const answered = answer(completion, options.reportsUsage === false ? null : usage);
  if (streamed && options.streams !== false) return sendStream(response, answered, { reply, format });
  await reply.hold;
  sendJson(response, 200, answered.whole);
}

async function serve(service: Service, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { options } = service;
  const [path = ""] = (request.url ?? "").split("?");
  const format = FORMATS[path] ?? (request.headers["anthropic-version"] ? messagesFormat : chatFormat);
  const isLookup = request.method === "GET";
  const lookup = isLookup && !options.gateway ? /^\/v1\/models(?:\/(.+))?$/.exec(path) : null;
  if (isLookup) service.lookups.push(path);
  if (isLookup && path === "/api/ps" && options.dialect === "ollama") {
    const models = [...service.loaded].map((name) => ({ name, model: name, context_length: options.contextWindow }));
    return sendJson(response, 200, { models });
  }
  try {
    if (!lookup && (isLookup || !FORMATS[path])) throw new Rejection("Not found", 404);
    // OpenRouter shows its list to anyone.
    if (!lookup || options.dialect !== "openrouter") checkKey(request, options.key, format);
    if (!lookup) return await generate(service, format, response);
    const id = lookup[1] ? decodeURIComponent(lookup[1]) : null;
    sendJson(response, 200, describeModels(id, format === messagesFormat, options));
  } catch (error) {
    if (response.destroyed || response.headersSent) return void response.destroy();
    const rejection = error instanceof Rejection ? error : new Rejection(messageOf(error));
    if (!isLookup) service.rejections.push({ status: rejection.status, message: rejection.message });
    sendJson(response, rejection.status, format.errorBody(rejection, options));
  }
}

/** A loopback server that speaks the providers' wire formats, refuses what they refuse, and replies by a script. */
export async function startModelStandIn(options: StandInOptions): Promise<ModelStandIn> {
  const records: Pick<Service, "requests" | "rejections" | "lookups"> = { requests: [], rejections: [], lookups: [] };
  const service = {
    ...records,
    options: { contextWindow: 1_000_000, ...options },
    countInput: createPromptCache(),
    loaded: new Set<string>(),
  };
  const server = createServer(
    { keepAliveTimeout: 60_000 },
    (request, response) => void serve(service, request, response),
  );
  return { ...records, ...(await onLoopback(server)) };
}
