import { Rejection } from "./format.ts";
import type { StandInOptions } from "./script.ts";

export function openAiTooLong(tokens: number, { contextWindow, dialect }: StandInOptions): Rejection {
  if (dialect === "llamacpp")
    return new Rejection(
      `request (${tokens} tokens) exceeds the available context size (${contextWindow} tokens), try increasing it`,
    );
  if (dialect === "gemini")
    return new Rejection(
      `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${contextWindow}).`,
    );
  if (dialect === "vllm" || dialect === "openrouter")
    return new Rejection(
      `This model's maximum context length is ${contextWindow} tokens. However, you requested ${tokens} tokens.`,
    );
  if (dialect === "mistral") {
    return new Rejection(
      `Prompt contains ${tokens} tokens, too large for model with ${contextWindow} maximum context length`,
    );
  }
  return new Rejection("Your input exceeds the context window of this model.", 400, "context_length_exceeded");
}

export function openAiErrorBody({ status, message, code }: Rejection, { dialect }: StandInOptions): unknown {
  const type = status >= 500 ? "server_error" : "invalid_request_error";
  const error = { message, type, param: null, code: code ?? (status === 429 ? "rate_limit_exceeded" : null) };
  if (dialect === "mistral") return { object: "error", ...error };
  return dialect === "gemini" ? [{ error: { code: status, message, status: "INVALID_ARGUMENT" } }] : { error };
}
