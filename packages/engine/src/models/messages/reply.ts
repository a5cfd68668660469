import { z } from "zod";
import type { Block, Reply } from "../../protocol/index.ts";
import { JsonObject } from "../json.ts";
import { Count, NO_USAGE, type ReplyReader, ReportedError, Text } from "../wire.ts";

const Counts = z.object({
  input_tokens: Count,
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
  output_tokens: Count,
});

const Part = z.object({
  type: z.string(),
  id: Text,
  name: Text,
  input: JsonObject.catch({}),
  text: Text,
  thinking: Text,
  signature: Text,
  data: Text,
  partial_json: Text,
});
type Part = z.infer<typeof Part>;

const Event = z.object({
  type: z.string(),
  index: Count,
  message: z.object({ usage: Counts.nullish() }).optional(),
  content_block: Part.optional(),
  delta: Part.partial({ type: true }).extend({ stop_reason: Text }).optional(),
  usage: Counts.nullish(),
});

const Whole = z.looseObject({ content: z.array(z.unknown()) });

const STOPS = new Map<string, Reply["stop"]>([
  ["max_tokens", "cut_off"],
  ["model_context_window_exceeded", "cut_off"],
  ["refusal", "refused"],
]);

function toBlocks(part: Part): Block[] {
  const { type, id, name } = part;
  if (type === "text") return [{ type: "text", text: part.text }];
  if (type === "tool_use")
    return [{ type: "tool_call", id, name, arguments: part.partial_json || JSON.stringify(part.input) }];
  if (type !== "thinking" && type !== "redacted_thinking") return [];
  const value = { signature: part.signature || part.data, redacted: type === "redacted_thinking" };
  return [{ type: "reasoning", text: part.thinking, opaque: { format: "messages", value } }];
}

export function messagesEvents(body: unknown): unknown[] {
  const message = Whole.parse(body);
  return [
    ...message.content.map((content_block, index) => ({ type: "content_block_start", index, content_block })),
    { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage: message.usage },
    { type: "message_stop" },
  ];
}

/** Reads raw events, because the SDK's own reader mends a tool call that was cut off until it looks whole. */
export function readMessages(onText: (piece: string) => void): ReplyReader {
  const parts = new Map<number, Part>();
  const usage = { ...NO_USAGE };
  let stopReason = "";
  let ended = false;

  /** Counts are cumulative, and a later event may leave some out. */
  function count(counts: z.infer<typeof Counts>): void {
    usage.input = counts.input_tokens || usage.input;
    usage.cacheRead = counts.cache_read_input_tokens || usage.cacheRead;
    usage.cacheWrite = counts.cache_creation_input_tokens || usage.cacheWrite;
    usage.output = counts.output_tokens || usage.output;
  }

  return {
    take(raw) {
      const { type, index, message, content_block: started, delta, usage: counts = message?.usage } = Event.parse(raw);
      if (counts) count(counts);
      if (started) parts.set(index, started);
      const part = parts.get(index);
      if (type === "content_block_delta" && delta && part) {
        part.text += delta.text;
        part.thinking += delta.thinking;
        part.signature += delta.signature;
        part.partial_json += delta.partial_json;
      }
      const piece = (started ?? delta)?.text;
      if (piece) onText(piece);
      stopReason = delta?.stop_reason || stopReason;
      if (stopReason === "schema_enforcement_failed")
        throw new ReportedError({ type: "api_error", message: stopReason });
      ended ||= type === "message_stop";
      return /^(message|content_block)_/.test(type);
    },
    hasEnded: () => ended,
    draft: () => ({ blocks: [...parts.values()].flatMap(toBlocks), stop: STOPS.get(stopReason) ?? "complete", usage }),
  };
}
