import { IMAGE_TOKENS } from "../core/budget.ts";
import type { ModelRequest } from "../ports/models.ts";
import type { Block, Usage } from "../protocol/index.ts";
import type { Draft } from "./wire.ts";

const CHARACTERS_PER_TOKEN = 4;

const tokensIn = (characters: number): number => Math.ceil(characters / CHARACTERS_PER_TOKEN);

function lengthOf(blocks: Block[]): number {
  return blocks.reduce(
    (sum, block) => sum + (block.type === "tool_call" ? block.name.length + block.arguments.length : block.text.length),
    0,
  );
}

function promptLength({ system, tools, entries }: ModelRequest): number {
  const fixed = system.length + JSON.stringify(tools).length;
  return entries.reduce(
    (sum, entry) => sum + (entry.role === "assistant" ? lengthOf(entry.blocks) : entry.text.length),
    fixed,
  );
}

/** Estimates what the server didn't report, so that a budget holds against any server. */
export function completeUsage({ usage, blocks }: Draft, request: ModelRequest): Usage {
  const hasInput = usage.input + usage.cacheRead + usage.cacheWrite > 0;
  return {
    ...usage,
    input: hasInput ? usage.input : tokensIn(promptLength(request)) + (request.images?.size ?? 0) * IMAGE_TOKENS,
    output: usage.output || tokensIn(lengthOf(blocks)),
  };
}
