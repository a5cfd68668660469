import { onTestFinished } from "vitest";
import { createModels, type ModelsOptions } from "../../models/index.ts";
import type { Connection, ModelFailure, ModelOutcome, ModelRequest, Models, ReplyStream } from "../../ports/models.ts";
import type { ModelRef, Reply } from "../../protocol/index.ts";
import { type ModelStandIn, type StandInOptions, startModelStandIn } from "./index.ts";

export const KEY = "sk-made-up-4f9a27c1d8e3";

export interface Target {
  api: Connection["api"];
  model: ModelRef;
  dialect?: StandInOptions["dialect"];
}

export const TARGETS = {
  anthropic: { api: "messages", model: { provider: "anthropic", id: "claude-sonnet-5-6" } },
  responses: { api: "responses", model: { provider: "openai", id: "gpt-5.6-sol" } },
  chat: { api: "chat", model: { provider: "openai", id: "gpt-5.6-sol" } },
  mistral: { api: "chat", model: { provider: "mistral", id: "mistral-medium-latest" }, dialect: "mistral" },
  xai: { api: "chat", model: { provider: "xai", id: "grok-4.7" }, dialect: "xai" },
  gemini: { api: "chat", model: { provider: "gemini", id: "gemini-3-pro" }, dialect: "gemini" },
  openrouter: { api: "chat", model: { provider: "openrouter", id: "vendor/model:free" }, dialect: "openrouter" },
  ollama: { api: "chat", model: { provider: "local", id: "qwen3:8b" }, dialect: "ollama" },
  llamacpp: { api: "chat", model: { provider: "local", id: "model.gguf" }, dialect: "llamacpp" },
} satisfies Record<string, Target>;

/** The real adapters, pointed at a stand-in that closes when the current test ends. */
interface Harness {
  standIn: ModelStandIn;
  models: Models;
  connection: Connection;
  call(request?: Partial<ModelRequest>, stream?: Partial<ReplyStream>): Promise<ModelOutcome>;
  reply(request?: Partial<ModelRequest>, stream?: Partial<ReplyStream>): Promise<Reply>;
  failure(request?: Partial<ModelRequest>): Promise<ModelFailure>;
}

export function requestFor({ model }: Target, request: Partial<ModelRequest> = {}): ModelRequest {
  const inputSchema = { type: "object", properties: { path: { type: "string" } } };
  return {
    model,
    system: "You fix bugs.",
    tools: ["read", "submit_work"].map((name) => ({ name, description: `The ${name} tool.`, inputSchema })),
    entries: [{ role: "user", text: "Fix the parser." }],
    maxOutputTokens: 8000,
    effort: "medium",
    cacheKey: "one conversation",
    ...request,
  };
}

export async function startHarness(
  target: Target,
  options: Partial<StandInOptions> & ModelsOptions = {},
): Promise<Harness> {
  const standIn = await startModelStandIn({
    key: KEY,
    script: () => ({ text: "Done." }),
    dialect: target.dialect,
    ...options,
  });
  onTestFinished(standIn.close);
  const models = createModels(options);
  const connection: Connection = {
    api: target.api,
    key: KEY,
    url: standIn.url + (target.api === "messages" ? "" : "/v1"),
  };
  const call: Harness["call"] = (request, stream) =>
    models.call(connection, requestFor(target, request), {
      signal: new AbortController().signal,
      onText: () => {},
      ...stream,
    });
  return {
    standIn,
    models,
    connection,
    call,
    async reply(request, stream) {
      const outcome = await call(request, stream);
      if ("failure" in outcome) throw new Error(outcome.failure.message);
      return outcome.reply;
    },
    async failure(request) {
      const outcome = await call(request);
      if ("reply" in outcome) throw new Error("The call succeeded.");
      return outcome.failure;
    },
  };
}
