import { z } from "zod";
import { type ModelRef, modelName } from "../protocol/index.ts";

/** Below this, the prompt, the rules and one file leave an agent no room to work. */
export const LEAST_WINDOW = 30_000;

/** Tokens, by `provider/model`. */
export const WindowOverrides = z.record(z.string(), z.int({ error: "must be a whole number of tokens" }).positive());
export type WindowOverrides = z.infer<typeof WindowOverrides>;

/** How Anthropic, Mistral, OpenAI with vLLM and OpenRouter, xAI, Gemini and llama.cpp name their limits. */
const STATED_LIMITS = [
  /(?:tokens|context limit: [\d +]+) > (\d+)/,
  /with (\d+) maximum context length/,
  /(?:maximum (?:context|prompt) length is|configured limit of) (\d+)/,
  /number of tokens allowed \(?(\d+)/,
  /(?:"n_ctx":|available context size \()(\d+)/,
];

/** The window that a refusal of a long prompt names, if it names one. */
export function statedWindow(refusal: string): number | undefined {
  const text = refusal.replace(/(?<=\d),(?=\d{3})/g, "");
  return STATED_LIMITS.map((limit) => Number(limit.exec(text)?.[1])).find((tokens) => tokens > 0);
}

/** Null when the window is large enough, or unknown. */
export function windowRefusal(model: ModelRef, window: number | null | undefined): string | null {
  if (!window || window >= LEAST_WINDOW) return null;
  const fix =
    model.provider === "local"
      ? "Start its server with a larger one, such as OLLAMA_CONTEXT_LENGTH=64000 for Ollama or -c 64000 for llama.cpp, or choose another model."
      : "Choose a model with a larger one.";
  const [has, needs] = [window, LEAST_WINDOW].map((tokens) => tokens.toLocaleString("en"));
  return `${modelName(model)} has a window of ${has} tokens, and an agent needs ${needs} for its task, the rules and the files that it reads. ${fix} If that figure is wrong, correct it in PROOFLOOP_WINDOWS.`;
}
