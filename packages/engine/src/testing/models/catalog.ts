import { Rejection } from "./format.ts";
import type { StandInOptions } from "./script.ts";

/** These think unasked, and refuse forced tools, prefill and manual thinking. */
const THINKING_CLAUDES = ["opus-5-6", "sonnet-5-6", "fable-5-2", "opus-5-5", "sonnet-5-5", "haiku-5-5", "fable-5-1"];
const ADAPTIVE_CLAUDES = [
  ...THINKING_CLAUDES,
  "opus-5",
  "sonnet-5",
  "fable-5",
  "opus-4-8",
  "opus-4-7",
  "opus-4-6",
  "sonnet-4-6",
];

export const CLAUDE_IDS = [...ADAPTIVE_CLAUDES, "opus-4-5", "haiku-4-5"].map((name) => `claude-${name}`);
export const GPT_IDS = [
  "6.3-astra",
  "6.2-sol",
  "6.1-terra",
  "6-luna",
  "5.6-sol",
  "5.6-terra",
  "5.6-luna",
  "5.4",
  "4.1",
  "4o",
].map((name) => `gpt-${name}`);

export function claudeTraits(id: string): { thinksUnasked: boolean; adaptive: boolean; maxTokens: number } {
  const name = id.replace(/^claude-/, "");
  const adaptive = ADAPTIVE_CLAUDES.includes(name);
  return { thinksUnasked: THINKING_CLAUDES.includes(name), adaptive, maxTokens: adaptive ? 128_000 : 64_000 };
}

/** Zero for a model that is no GPT. */
export function gptVersion(id: string): number {
  return Number(/^gpt-(\d+(\.\d+)?)/.exec(id)?.[1] ?? 0);
}

export function checkModel(id: string, options: StandInOptions, vendorIds?: string[]): void {
  const served = options.models ?? (options.gateway ? undefined : vendorIds);
  if (served && !served.includes(id)) throw new Rejection(`model: ${id}`, 404, "model_not_found");
}

function describeClaude(id: string, options: StandInOptions): object {
  const { adaptive, maxTokens } = claudeTraits(id);
  const support = { supported: adaptive };
  return {
    type: "model",
    id,
    display_name: id,
    max_input_tokens: options.hidesWindow ? null : options.contextWindow,
    max_tokens: maxTokens,
    capabilities: {
      effort: { ...support, low: support, medium: support, high: support },
      thinking: { supported: true, types: { adaptive: support } },
    },
  };
}

function describeOther(id: string, { dialect, contextWindow, hidesWindow }: StandInOptions): object {
  const window = hidesWindow ? null : contextWindow;
  const card = { id, object: "model" };
  switch (dialect) {
    case "gemini":
      return { ...card, id: `models/${id}` };
    case "mistral":
      return { ...card, max_context_length: window, capabilities: { completion_chat: true, function_calling: true } };
    case "vllm":
      return { ...card, max_model_len: window };
    case "llamacpp":
      return { ...card, meta: { n_ctx: window, n_ctx_train: 262_144 } };
    case "openrouter": {
      const pricing = { prompt: "0.000003", completion: "0.000012", input_cache_read: "0.0000003" };
      return { ...card, context_length: window, pricing, supported_parameters: ["max_tokens", "tools", "reasoning"] };
    }
    default:
      return card;
  }
}

/** The body for `/v1/models`, or for `/v1/models/ID`. */
export function describeModels(id: string | null, asAnthropic: boolean, options: StandInOptions): unknown {
  const vendorIds = asAnthropic ? CLAUDE_IDS : GPT_IDS;
  const describe = (one: string): object => (asAnthropic ? describeClaude : describeOther)(one, options);
  if (id === null) return { object: "list", data: (options.models ?? vendorIds).map(describe), has_more: false };
  checkModel(id, options, vendorIds);
  return describe(id);
}
