import { z } from "zod";
import { claudeTraits } from "./catalog.ts";
import { check } from "./format.ts";
import type { SeenImage, SeenMessage } from "./script.ts";
import { currentReply, ToolName, ToolSchema } from "./tools.ts";

const cacheable = {
  cache_control: z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() }).nullish(),
};
const CallId = z.string().regex(/^[a-zA-Z0-9_-]+$/);
const Words = z.string().regex(/\S/, "text content blocks must contain non-whitespace text");
const Text = z.strictObject({ type: z.literal("text"), text: Words, ...cacheable });
const Texts = z.preprocess(asBlocks, z.array(Text));

const Image = z.strictObject({
  type: z.literal("image"),
  source: z.strictObject({ type: z.literal("base64"), media_type: z.string(), data: z.string() }),
  ...cacheable,
});

const ToolResult = z.strictObject({
  type: z.literal("tool_result"),
  tool_use_id: CallId,
  content: z.union([z.string(), z.array(Text)]).default(""),
  is_error: z.boolean().default(false),
  ...cacheable,
});
const ToolUse = z.strictObject({
  type: z.literal("tool_use"),
  id: CallId,
  name: ToolName,
  input: z.record(z.string(), z.unknown()),
  ...cacheable,
});
const Thinking = z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() });

const Message = z.discriminatedUnion("role", [
  z.strictObject({
    role: z.literal("user"),
    content: z.preprocess(asBlocks, z.array(z.discriminatedUnion("type", [Text, Image, ToolResult])).min(1)),
  }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.preprocess(asBlocks, z.array(z.discriminatedUnion("type", [Text, ToolUse, Thinking])).min(1)),
  }),
]);

const Tool = z.strictObject({
  name: ToolName,
  description: z.string().optional(),
  input_schema: ToolSchema.refine(
    (schema) => !/"nullable":(true|false)|"x-[^"]*":/.test(JSON.stringify(schema)),
    "unknown keyword",
  ),
  eager_input_streaming: z.boolean().optional(),
  ...cacheable,
});

export const MessagesRequest = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  messages: z.array(Message).min(1),
  system: Texts.default([]),
  tools: z.array(Tool).default([]),
  tool_choice: z.looseObject({ type: z.enum(["auto", "none", "any", "tool"]) }).optional(),
  thinking: z
    .looseObject({
      type: z.enum(["adaptive", "enabled", "disabled"]),
      display: z.enum(["summarized", "omitted"]).optional(),
    })
    .optional(),
  output_config: z.strictObject({ effort: z.enum(["low", "medium", "high", "xhigh", "max"]) }).optional(),
  metadata: z.strictObject({ user_id: z.string() }).optional(),
  stream: z.boolean().default(false),
  ...cacheable,
});
export type MessagesRequest = z.infer<typeof MessagesRequest>;
export type ContentBlock = MessagesRequest["messages"][number]["content"][number];

function asBlocks(content: unknown): unknown {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function textOf(content: string | { text: string }[]): string {
  return typeof content === "string" ? content : content.map(({ text }) => text).join("\n\n");
}

export function checkSettings(request: MessagesRequest): void {
  const { thinksUnasked, adaptive, maxTokens } = claudeTraits(request.model);
  check(
    request.max_tokens <= maxTokens,
    `max_tokens: ${request.max_tokens} > ${maxTokens}, the most for ${request.model}`,
  );
  check(adaptive || request.thinking?.type !== "adaptive", "adaptive thinking is not supported on this model");
  check(adaptive || !request.output_config, "This model does not support the effort parameter.");
  check(request.messages[0]?.role === "user", 'messages: the first message must use the "user" role');
  if (!thinksUnasked) return;
  check(
    ["auto", "none"].includes(request.tool_choice?.type ?? "auto"),
    "tool_choice: this model can't be forced to use a tool",
  );
  check((request.thinking?.type ?? "adaptive") === "adaptive", "thinking.type: this model takes only adaptive");
  check(request.messages.at(-1)?.role === "user", "This model does not support assistant message prefill.");
}

export function readImages({ messages }: MessagesRequest): SeenImage[] {
  return messages
    .flatMap<ContentBlock>(({ content }) => content)
    .flatMap((block) =>
      block.type === "image" ? { mediaType: block.source.media_type, data: block.source.data } : [],
    );
}

export function readMessages(request: MessagesRequest): SeenMessage[] {
  const seen: SeenMessage[] = [];
  for (const { role, content } of request.messages) {
    if (role === "assistant") {
      check(content.at(-1)?.type !== "thinking", "The final block in an assistant message cannot be `thinking`.");
    }
    for (const block of content) {
      if (block.type === "tool_use") {
        currentReply(seen).calls.push({ id: block.id, name: block.name, arguments: JSON.stringify(block.input) });
      } else if (block.type === "tool_result") {
        const text = textOf(block.content);
        check(text.trim() || !block.is_error, "tool_result: content cannot be empty if `is_error` is true");
        seen.push({ role: "tool", callId: block.tool_use_id, name: "", text, isError: block.is_error });
      } else if (block.type === "image") {
        seen.push({ role: "user", text: "" });
      } else if (block.type === "text") {
        if (role === "user") seen.push({ role, text: block.text });
        else currentReply(seen).text += block.text;
      }
    }
  }
  return seen;
}
