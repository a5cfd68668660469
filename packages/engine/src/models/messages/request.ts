import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { isBlank, opaqueReader, type SentBlock, toTurns, type UserTurn } from "../history.ts";
import { outputLimit } from "../output-limit.ts";
import { isVendor } from "../providers.ts";
import { toSentTools } from "../tool-offers.ts";
import type { Call } from "../wire.ts";

const CALL_ID = /^[\w-]{1,64}$/;
const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

const thoughtOf = opaqueReader("messages", z.object({ signature: z.string().min(1), redacted: z.boolean() }));

function replyContent(block: SentBlock): Anthropic.ContentBlockParam[] {
  if (block.type === "text") return [{ type: "text", text: block.text }];
  if (block.type === "tool_call") return [{ type: "tool_use", id: block.id, name: block.name, input: block.input }];
  const thought = thoughtOf(block);
  if (!thought) return [];
  if (thought.redacted) return [{ type: "redacted_thinking", data: thought.signature }];
  return [{ type: "thinking", thinking: block.text, signature: thought.signature }];
}

function inputContent(input: UserTurn["inputs"][number]): Anthropic.ContentBlockParam {
  if (typeof input === "string") return { type: "text", text: input };
  return { type: "image", source: { type: "base64", media_type: input.mediaType, data: input.data } };
}

function userContent({ results, inputs }: UserTurn): Anthropic.ContentBlockParam[] {
  return [
    ...results.map(({ callId, text, isError }) => ({
      type: "tool_result" as const,
      tool_use_id: callId,
      content: text,
      is_error: isError,
    })),
    ...inputs.map(inputContent),
  ];
}

function withBreakpoint<Item>(items: Item[]): Item[] {
  return items.map((item, index) => (index === items.length - 1 ? { ...item, ...BREAKPOINT } : item));
}

export function messagesRequest(call: Call): Anthropic.MessageCreateParamsStreaming {
  const { connection, request, traits, placeholders } = call;
  const tools = toSentTools(request.tools).map(
    ({ schema, ...tool }): Anthropic.Tool => ({
      ...tool,
      input_schema: schema,
      // Otherwise the service holds a long value back until it is whole, and a big `write` looks like silence.
      ...(isVendor("anthropic", connection) && { eager_input_streaming: true }),
    }),
  );
  const turns = toTurns(request, CALL_ID, placeholders);
  const messages = turns.map((turn, index): Anthropic.MessageParam => {
    if (turn.role === "assistant") return { role: "assistant", content: turn.blocks.flatMap(replyContent) };
    // The end of the previous request is marked too, since a breakpoint looks back only 20 blocks for it.
    const isRecent = index >= turns.length - 3;
    return { role: "user", content: isRecent ? withBreakpoint(userContent(turn)) : userContent(turn) };
  });

  return {
    model: request.model.id,
    max_tokens: outputLimit(call),
    stream: true,
    // Notes between tool calls come as thinking, whose text is empty unless it is asked for.
    ...(traits.thinks && { thinking: { type: "adaptive", display: "summarized" } }),
    ...(traits.takesEffort && request.effort && { output_config: { effort: request.effort } }),
    ...(tools.length > 0 && { tools }),
    ...(!isBlank(request.system) && { system: [{ type: "text", text: request.system.toWellFormed(), ...BREAKPOINT }] }),
    messages,
  };
}
