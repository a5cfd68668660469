import { APIError, OpenAI } from "openai";
import type { Connection } from "../ports/models.ts";
import { builtWithout, clientOptions } from "./network.ts";

/** The SDK keeps only the `error` field of a failure's body, which Mistral and Gemini don't have. */
class WholeErrorClient extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, body, message, headers);
  }
}

export function openAiClient(connection: Connection): OpenAI {
  const { url, key } = connection;
  const unused = { adminAPIKey: null, organization: null, project: null, webhookSecret: null };
  const defaultHeaders = key === null ? { authorization: null } : {};
  const options = { ...clientOptions(connection), ...unused, baseURL: url, apiKey: key ?? "none", defaultHeaders };
  return builtWithout("OPENAI_CUSTOM_HEADERS", () => new WholeErrorClient(options));
}

export function listOpenAiModels(connection: Connection, signal: AbortSignal): Promise<unknown> {
  return openAiClient(connection).get("/models", { signal });
}
