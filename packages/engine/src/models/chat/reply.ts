import { z } from "zod";
import type { Block, Reply, Usage } from "../../protocol/index.ts";
import { JsonObject, sendable } from "../json.ts";
import { CacheCounts, splitInput } from "../openai-usage.ts";
import { Count, NO_USAGE, type ReplyReader, ReportedError, Text } from "../wire.ts";

const Parts = z.array(z.object({ text: Text })).transform((parts) => parts.map(({ text }) => text).join(""));

/** Mistral may send a list of parts, with its reasoning among them. */
const Content = z
  .union([
    z.string().transform((text) => [{ text, thinking: "" }]),
    z.array(z.object({ text: Text, thinking: Parts.catch("") })),
  ])
  .catch([]);

/** Some builds of llama.cpp send the object itself. */
const Arguments = z.union([z.string(), JsonObject.transform((input) => JSON.stringify(input))]).catch("");

const CallDelta = z.object({
  index: z.number().nullish(),
  id: Text,
  function: z.object({ name: Text, arguments: Arguments }).catch({ name: "", arguments: "" }),
  extra_content: JsonObject.nullish(),
});
type CallDelta = z.infer<typeof CallDelta>;

const Delta = z.object({
  content: Content,
  refusal: Text,
  reasoning: Text,
  reasoning_content: Text,
  reasoning_details: z.array(JsonObject).catch([]),
  tool_calls: z.array(CallDelta).nullish(),
});

const Counts = z.object({
  prompt_tokens: Count,
  completion_tokens: Count,
  total_tokens: Count,
  prompt_tokens_details: CacheCounts,
});

const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: Text })).nullish(),
  usage: Counts.nullish(),
});

const Whole = z.looseObject({
  choices: z
    .array(z.object({ message: z.looseObject({ tool_calls: z.array(JsonObject).nullish() }), finish_reason: Text }))
    .min(1),
});

const STOPS = new Map<string, Reply["stop"]>([
  ["length", "cut_off"],
  ["model_length", "cut_off"],
  ["content_filter", "refused"],
]);

const FAILED_ENDS = new Set(["error", "function_call_filter"]);

/** Gemini sends whole calls with no index, and some servers give every call the same one. */
function gatherCall(calls: CallDelta[], delta: CallDelta): void {
  const known = calls.findLast(({ index }) => index === delta.index);
  const isAnother =
    delta.function.name && known?.function.name && (delta.id !== known.id || typeof delta.index !== "number");
  if (!known || isAnother) return void calls.push(delta);
  known.id ||= delta.id;
  known.function.name ||= delta.function.name;
  known.function.arguments += delta.function.arguments;
  known.extra_content ??= delta.extra_content;
}

/** OpenRouter streams one detail in many pieces, and wants it back in one. */
function gatherDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.summary" ? "summary" : "text";
  const continues = last?.type === piece.type && last?.index === piece.index && piece.type !== "reasoning.encrypted";
  if (!last || !continues) return void details.push(piece);
  Object.assign(last, piece, { [field]: `${last[field] ?? ""}${piece[field] ?? ""}` });
}

function usageOf(counts: z.infer<typeof Counts>): Usage {
  // xAI and Gemini leave reasoning out of `completion_tokens`, though not out of the total.
  const output = Math.max(counts.completion_tokens, counts.prompt_tokens && counts.total_tokens - counts.prompt_tokens);
  return { ...splitInput(counts.prompt_tokens, counts.prompt_tokens_details), output };
}

export function chatEvents(body: unknown): unknown[] {
  const { choices, usage } = Whole.parse(body);
  const asDeltas = choices.map(({ message, finish_reason }) => ({
    delta: { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) },
    finish_reason: finish_reason || "stop",
  }));
  return [{ choices: asDeltas, usage }];
}

export function readChat(model: string, onText: (piece: string) => void): ReplyReader {
  const written = { content: "", refusal: "", reasoning: "", reasoning_content: "" };
  const calls: CallDelta[] = [];
  const details: JsonObject[] = [];
  let usage = NO_USAGE;
  let finishReason = "";

  function gather(delta: z.infer<typeof Delta>): boolean {
    const { content: parts, refusal, reasoning_content, reasoning_details, tool_calls } = delta;
    const content = parts.map(({ text }) => text).join("");
    const reasoning = delta.reasoning + parts.map(({ thinking }) => thinking).join("");
    written.content += content;
    written.refusal += refusal;
    written.reasoning += reasoning;
    written.reasoning_content += reasoning_content;
    for (const call of tool_calls ?? []) gatherCall(calls, call);
    for (const piece of reasoning_details) gatherDetail(details, piece);
    if (content) onText(content);
    return Boolean(
      content || refusal || reasoning || reasoning_content || reasoning_details.length || tool_calls?.length,
    );
  }

  function blocks(): Block[] {
    const keep = (kept: JsonObject): Block["opaque"] => ({ format: "chat", value: sendable({ model, ...kept }) });
    const thought = written.reasoning_content || written.reasoning;
    const fields: JsonObject = details.length > 0 ? { reasoning_details: details } : {};
    const opaque = keep({ fields, ...(written.reasoning_content && { textField: "reasoning_content" }) });
    const text = written.content || written.refusal;
    return [
      ...(thought || details.length > 0 ? [{ type: "reasoning" as const, text: thought, opaque }] : []),
      ...(text ? [{ type: "text" as const, text }] : []),
      ...calls.map(({ id, function: call, extra_content }) => ({
        type: "tool_call" as const,
        id,
        name: call.name,
        arguments: call.arguments || "{}",
        ...(extra_content && { opaque: keep({ fields: { extra_content } }) }),
      })),
    ];
  }

  return {
    take(raw) {
      const chunk = Chunk.parse(raw);
      const choice = chunk.choices?.[0];
      // Gemini adds its own reason, as in "content_filter: RECITATION".
      const [reason = ""] = choice?.finish_reason.split(":") ?? [];
      if (FAILED_ENDS.has(reason))
        throw new ReportedError({ message: `The reply ended in "${choice?.finish_reason}".` });
      if (chunk.usage) usage = usageOf(chunk.usage);
      finishReason ||= reason;
      return choice?.delta ? gather(choice.delta) : false;
    },
    hasEnded: () => finishReason !== "",
    draft: () => ({
      blocks: blocks(),
      stop: written.refusal ? "refused" : (STOPS.get(finishReason) ?? "complete"),
      usage,
    }),
  };
}
