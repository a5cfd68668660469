import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { z } from "zod";
import { modelName } from "../../protocol/index.ts";
import { dataUrl, isBlank, opaqueReader, type SentBlock, toTurns, type UserTurn } from "../history.ts";
import { JsonObject } from "../json.ts";
import { memo } from "../memo.ts";
import { outputLimit } from "../output-limit.ts";
import { isVendor } from "../providers.ts";
import { toSentTools } from "../tool-offers.ts";
import { gptVersion } from "../traits.ts";
import type { Call } from "../wire.ts";

const CALL_ID = /^[\w.:-]{1,40}$/;
const MISTRAL_CALL_ID = /^[a-zA-Z0-9]{9}$/;

/** Gemini's documented value for a call that it didn't make itself. */
const FOREIGN_TO_GEMINI = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

/** Fields outside the standard, which go back only to the model that sent them. */
const Kept = z.object({ model: z.string(), fields: JsonObject, textField: z.string().optional() });
const keptBy = opaqueReader("chat", Kept);

const isMistral = memo(
  ({ request, connection }: Call): boolean => request.model.provider === "mistral" || isVendor("mistral", connection),
);

function keptFields(block: SentBlock, call: Call): JsonObject | null {
  const kept = keptBy(block);
  if (kept?.model !== modelName(call.request.model) || isMistral(call)) return null;
  return kept.textField && block.type === "reasoning" ? { ...kept.fields, [kept.textField]: block.text } : kept.fields;
}

function replyMessage(blocks: SentBlock[], call: Call): ChatCompletionMessageParam {
  const isGemini = call.request.model.provider === "gemini" || /^(models\/)?gemini/.test(call.request.model.id);
  const reasoning = blocks.find((block) => block.type === "reasoning");
  const text = blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n\n");
  const calls = blocks
    .filter((block) => block.type === "tool_call")
    .map((block, index) => ({
      ...(keptFields(block, call) ?? (isGemini && index === 0 ? FOREIGN_TO_GEMINI : null)),
      id: block.id,
      type: "function" as const,
      function: { name: block.name, arguments: block.arguments },
    }));
  return {
    ...(reasoning && keptFields(reasoning, call)),
    role: "assistant",
    content: text || null,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

/** Plain text wherever that will do, since a server with no vision may take nothing else. */
function userContent(inputs: UserTurn["inputs"]): string | ChatCompletionContentPart[] {
  if (inputs.every((input) => typeof input === "string")) return inputs.join("\n\n");
  return inputs.map((input) =>
    typeof input === "string"
      ? { type: "text", text: input }
      : { type: "image_url", image_url: { url: dataUrl(input) } },
  );
}

function userMessages({ results, inputs }: UserTurn, call: Call): ChatCompletionMessageParam[] {
  const messages = results.map(
    ({ callId, text }): ChatCompletionMessageParam => ({ role: "tool", tool_call_id: callId, content: text }),
  );
  if (inputs.length === 0) return messages;
  if (results.length > 0 && isMistral(call))
    messages.push({ role: "assistant", content: call.placeholders.assistantTurn });
  // One message, because the chat templates of many local models insist that roles take turns.
  return [...messages, { role: "user", content: userContent(inputs) }];
}

/** In this format, newer GPTs take tools only when they don't reason, and from 5.6 they must be told so. */
function effortOf({ request, traits }: Call): ChatCompletionCreateParamsStreaming["reasoning_effort"] {
  const version = gptVersion(request.model.id);
  if (!traits.takesEffort) return null;
  if (request.tools.length === 0 || version < 5.4) return request.effort;
  return version >= 5.6 ? "none" : null;
}

export function chatRequest(call: Call): ChatCompletionCreateParamsStreaming {
  const { request, traits, placeholders } = call;
  const tools = toSentTools(request.tools).map(({ schema, ...tool }) => ({
    type: "function" as const,
    function: { ...tool, parameters: schema },
  }));
  const turns = toTurns(request, isMistral(call) ? MISTRAL_CALL_ID : CALL_ID, placeholders);
  const messages = turns.flatMap((turn) =>
    turn.role === "user" ? userMessages(turn, call) : [replyMessage(turn.blocks, call)],
  );
  const effort = effortOf(call);
  // OpenAI's newer models refuse the older field, which is the only one that Ollama and Mistral know.
  const takesNewerLimit = traits.thinks || gptVersion(request.model.id) >= 5;
  // Through OpenRouter too, Claude caches nothing unless it is asked to.
  const cachesOnRequest = request.model.provider === "openrouter" && /^~?anthropic\//.test(request.model.id);

  return {
    model: request.model.id,
    ...(takesNewerLimit ? { max_completion_tokens: outputLimit(call) } : { max_tokens: outputLimit(call) }),
    stream: true,
    ...(!isMistral(call) && { stream_options: { include_usage: true } }),
    ...(effort && { reasoning_effort: effort }),
    ...(cachesOnRequest && { cache_control: { type: "ephemeral" } }),
    ...(tools.length > 0 && { tools }),
    messages: isBlank(request.system)
      ? messages
      : [{ role: "system", content: request.system.toWellFormed() }, ...messages],
  };
}
