import { randomUUID } from "node:crypto";
import { z } from "zod";
import { parseObject } from "../../models/json.ts";
import { NO_USAGE } from "../../models/wire.ts";
import { type Block, parseInput, type Reply, ToolOffer, type Usage } from "../../protocol/index.ts";
import { Content, textOf } from "./content.ts";
import { type Format, historyOf } from "./format.ts";

const Request = z.object({
  model: z.string().max(300),
  max_tokens: z.int().positive(),
  stream: z.boolean().default(false),
  system: Content,
  messages: z.array(z.object({ role: z.string(), content: Content })),
  /** One without a schema would be run by the provider, outside the sandbox. */
  tools: z
    .array(
      z.object({
        name: z.string(),
        description: z.string().default(""),
        input_schema: ToolOffer.shape.inputSchema.optional(),
      }),
    )
    .default([]),
});

function frame(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

function countsOf({ input, cacheRead, cacheWrite, output }: Usage): object {
  return {
    input_tokens: input,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
    output_tokens: output,
  };
}

function endOf({ stop, blocks }: Reply): object {
  const complete = blocks.some(({ type }) => type === "tool_call") ? "tool_use" : "end_turn";
  return { stop_reason: { complete, cut_off: "max_tokens", refused: "refusal" }[stop], stop_sequence: null };
}

function partOf(block: Block): object {
  if (block.type !== "tool_call") return { type: "text", text: block.text };
  return { type: "tool_use", id: block.id, name: block.name, input: parseObject(block.arguments) ?? {} };
}

function framesOf(block: Block, index: number): string {
  const [empty, delta] =
    block.type === "tool_call"
      ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(parseObject(block.arguments) ?? {}) }]
      : [{ text: "" }, { type: "text_delta", text: block.text }];
  return [
    frame("content_block_start", { index, content_block: { ...partOf(block), ...empty } }),
    frame("content_block_delta", { index, delta }),
    frame("content_block_stop", { index }),
  ].join("");
}

function emptyMessage(model: string): object {
  const usage = countsOf(NO_USAGE);
  return {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    stop_reason: null,
    usage,
  };
}

/** Anthropic's Messages. */
export const messagesFormat: Format = {
  read(body) {
    const { model, stream, system, messages, tools, max_tokens } = parseInput(Request, body, "The request");
    const offers = tools.flatMap(({ input_schema: inputSchema, ...tool }) =>
      inputSchema ? { ...tool, inputSchema } : [],
    );
    const wish = { ...historyOf(messages), system: textOf(system), tools: offers, maxOutputTokens: max_tokens };
    return { wish, model, isStreamed: stream };
  },
  opening: (model) => frame("message_start", { message: emptyMessage(model) }),
  ping: frame("ping"),
  closing: (reply) =>
    [
      ...reply.blocks.map(framesOf),
      frame("message_delta", { delta: endOf(reply), usage: countsOf(reply.usage) }),
      frame("message_stop"),
    ].join(""),
  whole: (reply, model) => ({
    ...emptyMessage(model),
    ...endOf(reply),
    content: reply.blocks.map(partOf),
    usage: countsOf(reply.usage),
  }),
};
