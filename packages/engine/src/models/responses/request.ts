import { createHash } from "node:crypto";
import type { ResponseCreateParamsStreaming, ResponseInputItem } from "openai/resources/responses/responses";
import { z } from "zod";
import { modelName } from "../../protocol/index.ts";
import { dataUrl, isBlank, opaqueReader, type SentBlock, toTurns, type UserTurn } from "../history.ts";
import { memo } from "../memo.ts";
import { outputLimit } from "../output-limit.ts";
import { toSentTools } from "../tool-offers.ts";
import type { Call } from "../wire.ts";

const CALL_ID = /^[\w-]{1,64}$/;
const FEWEST_OUTPUT_TOKENS = 16;

/** An output item without the text that its block holds, and how many items its reply had. */
const Kept = z.object({
  model: z.string(),
  of: z.number(),
  item: z.looseObject({
    id: z.string().min(1),
    phase: z.enum(["commentary", "final_answer"]).nullish(),
    encrypted_content: z.string().nullish(),
  }),
});
const keptBy = opaqueReader("responses", Kept);

/** Null for a block that can't go back as it was given. */
const asGiven = memo((block: SentBlock): ResponseInputItem | null => {
  const item = keptBy(block)?.item;
  if (!item) return null;
  // Nothing is stored at the provider, so reasoning can't be found by its id alone.
  if (block.type === "reasoning") return item.encrypted_content ? { type: "reasoning", summary: [], ...item } : null;
  if (block.type === "tool_call") {
    return { ...item, type: "function_call", call_id: block.id, name: block.name, arguments: block.arguments };
  }
  const content = [{ type: "output_text" as const, text: block.text, annotations: [] }];
  return { status: "completed", ...item, type: "message", role: "assistant", content };
});

function withoutId(block: SentBlock): ResponseInputItem[] {
  if (block.type === "reasoning") return [];
  if (block.type === "text") return [{ role: "assistant", content: block.text, phase: keptBy(block)?.item.phase }];
  return [{ type: "function_call", call_id: block.id, name: block.name, arguments: block.arguments }];
}

/** The service ties a reply's items to each other by their ids, so either all go back as given or no id does. */
function replyItems(blocks: SentBlock[], model: string, usedIds: Set<string>): ResponseInputItem[] {
  const items: ResponseInputItem[] = [];
  for (const block of blocks) {
    const kept = keptBy(block);
    const item = asGiven(block);
    if (!item || kept?.model !== model || kept.of !== blocks.length || usedIds.has(kept.item.id))
      return blocks.flatMap(withoutId);
    usedIds.add(kept.item.id);
    items.push(item);
  }
  return items;
}

function inputItem(input: UserTurn["inputs"][number]): ResponseInputItem {
  if (typeof input === "string") return { role: "user", content: input };
  return { role: "user", content: [{ type: "input_image", image_url: dataUrl(input), detail: "auto" }] };
}

export function responsesRequest(call: Call): ResponseCreateParamsStreaming {
  const { request, traits, placeholders } = call;
  const usedIds = new Set<string>();
  const input = toTurns(request, CALL_ID, placeholders).flatMap((turn): ResponseInputItem[] => {
    if (turn.role === "assistant") return replyItems(turn.blocks, modelName(request.model), usedIds);
    return [
      ...turn.results.map(({ callId, text }) => ({
        type: "function_call_output" as const,
        call_id: callId,
        output: text,
      })),
      ...turn.inputs.map(inputItem),
    ];
  });
  const tools = toSentTools(request.tools).map(({ schema, ...tool }) => ({
    type: "function" as const,
    ...tool,
    parameters: schema,
    // Left out, it turns optional fields into required ones.
    strict: false,
  }));

  return {
    model: request.model.id,
    max_output_tokens: Math.max(FEWEST_OUTPUT_TOKENS, outputLimit(call)),
    stream: true,
    store: false,
    prompt_cache_key: createHash("sha1").update(request.cacheKey).digest("hex"),
    ...(traits.thinks && { include: ["reasoning.encrypted_content"] }),
    ...(traits.takesEffort && request.effort && { reasoning: { effort: request.effort } }),
    ...(tools.length > 0 && { tools }),
    ...(!isBlank(request.system) && { instructions: request.system.toWellFormed() }),
    input,
  };
}
