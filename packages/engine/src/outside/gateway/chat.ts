import { randomUUID } from "node:crypto";
import { z } from "zod";
import { totalTokens } from "../../core/budget.ts";
import { parseObject } from "../../models/json.ts";
import { parseInput, type Reply, ToolOffer } from "../../protocol/index.ts";
import { ImagePart, partsOf, TextPart, textOf } from "./content.ts";
import { type Format, historyOf, type Message } from "./format.ts";

const DataImage = z
  .object({ image_url: z.object({ url: z.string() }) })
  .transform(({ image_url }): unknown => {
    const [, media_type, data] = /^data:([^;]*);base64,(.*)$/s.exec(image_url.url) ?? [];
    return { type: "image", source: { media_type, data } };
  })
  .pipe(ImagePart);

const ChatMessage = z.object({
  role: z.string(),
  content: partsOf(z.union([TextPart, DataImage])),
  tool_call_id: z.string().nullish(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
});

const Tool = z.object({
  name: z.string(),
  description: z.string().default(""),
  parameters: ToolOffer.shape.inputSchema.default({}),
});

const Request = z.object({
  model: z.string().max(300),
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
  stream: z.boolean().nullish(),
  messages: z.array(ChatMessage),
  tools: z.array(z.object({ function: Tool })).nullish(),
});

function messageOf({ role, content, tool_call_id, tool_calls }: z.infer<typeof ChatMessage>): Message {
  if (tool_call_id) return { role, content: [{ type: "tool_result", tool_use_id: tool_call_id, content }] };
  const calls = (tool_calls ?? []).map(
    ({ id, function: call }) =>
      ({ type: "tool_use", id, name: call.name, input: parseObject(call.arguments) }) as const,
  );
  return { role, content: [...content, ...calls] };
}

function completionOf({ blocks, stop, usage }: Reply, model: string, field: "message" | "delta"): object {
  const calls = blocks
    .filter((block) => block.type === "tool_call")
    .map(({ id, name, arguments: json }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: json },
    }));
  const content = blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n\n");
  const reasons = { complete: calls.length > 0 ? "tool_calls" : "stop", cut_off: "length", refused: "content_filter" };
  const message = { role: "assistant", content, ...(calls.length > 0 && { tool_calls: calls }) };
  return {
    id: `chatcmpl-${randomUUID()}`,
    object: field === "delta" ? "chat.completion.chunk" : "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [{ index: 0, [field]: message, finish_reason: reasons[stop] }],
    usage: {
      prompt_tokens: totalTokens(usage) - usage.output,
      completion_tokens: usage.output,
      total_tokens: totalTokens(usage),
    },
  };
}

/** OpenAI's Chat Completions. */
export const chatFormat: Format = {
  read(body) {
    const { model, stream, messages, tools, ...limits } = parseInput(Request, body, "The request");
    const start = Math.max(
      0,
      messages.findIndex(({ role }) => role !== "system" && role !== "developer"),
    );
    const wish = {
      ...historyOf(messages.slice(start).map(messageOf)),
      system: textOf(messages.slice(0, start).flatMap(({ content }) => content)),
      tools: (tools ?? []).map(({ function: { parameters, ...tool } }) => ({ ...tool, inputSchema: parameters })),
      maxOutputTokens: limits.max_completion_tokens ?? limits.max_tokens ?? Number.POSITIVE_INFINITY,
    };
    return { wish, model, isStreamed: stream ?? false };
  },
  opening: () => ":\n\n",
  ping: ":\n\n",
  closing: (reply, model) => `data: ${JSON.stringify(completionOf(reply, model, "delta"))}\n\ndata: [DONE]\n\n`,
  whole: (reply, model) => completionOf(reply, model, "message"),
};
