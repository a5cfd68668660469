import { z } from "zod";
import type { Block, Reply } from "../../protocol/index.ts";
import { JsonObject, sendable } from "../json.ts";
import { CacheCounts, splitInput } from "../openai-usage.ts";
import { Count, NO_USAGE, type ReplyReader, ReportedError, Text } from "../wire.ts";

const Parts = z.array(z.object({ text: Text, refusal: Text })).catch([]);
const Item = z.object({ type: z.string(), call_id: Text, name: Text, arguments: Text, content: Parts, summary: Parts });

const Response = z.object({
  status: Text,
  output: z.array(JsonObject).catch([]),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: Text }).nullish(),
  usage: z.object({ input_tokens: Count, input_tokens_details: CacheCounts, output_tokens: Count }).nullish(),
});
type Response = z.infer<typeof Response>;

const Event = z.object({ type: z.string(), delta: Text, item: JsonObject.optional(), response: Response.optional() });

const Whole = z.looseObject({ output: z.array(z.unknown()), status: z.string().default("completed") });

function toBlocks(given: JsonObject, origin: { model: string; of: number }): Block[] {
  const item = Item.parse(given);
  const keep = (kept: JsonObject): Block["opaque"] => ({
    format: "responses",
    value: { ...origin, item: sendable(kept) },
  });
  const { content: _content, arguments: _arguments, ...rest } = given;
  switch (item.type) {
    case "reasoning":
      return [{ type: "reasoning", text: item.summary.map(({ text }) => text).join("\n\n"), opaque: keep(given) }];
    case "message":
      return [
        { type: "text", text: item.content.map(({ text, refusal }) => text || refusal).join(""), opaque: keep(rest) },
      ];
    case "function_call":
      return [
        { type: "tool_call", id: item.call_id, name: item.name, arguments: item.arguments || "{}", opaque: keep(rest) },
      ];
    default:
      return [];
  }
}

function stopOf(response: Response | undefined, items: JsonObject[]): Reply["stop"] {
  const refuses = items.some((item) => Parts.parse(item.content).some(({ refusal }) => refusal));
  if (refuses || response?.incomplete_details?.reason === "content_filter") return "refused";
  return response?.status === "incomplete" ? "cut_off" : "complete";
}

export function responsesEvents(body: unknown): unknown[] {
  const response = Whole.parse(body);
  const texts = response.output.map((item) => Item.parse(item)).filter(({ type }) => type === "message");
  return [
    ...texts.flatMap(({ content }) => content).map(({ text }) => ({ type: "response.output_text.delta", delta: text })),
    { type: `response.${response.status}`, response },
  ];
}

export function readResponses(model: string, onText: (piece: string) => void): ReplyReader {
  const done: JsonObject[] = [];
  let final: Response | undefined;
  return {
    take(raw) {
      const { type, delta, item, response } = Event.parse(raw);
      if (type === "error" || type === "response.failed") throw new ReportedError(response?.error ?? raw);
      if (type === "response.output_text.delta" && delta) onText(delta);
      if (type === "response.output_item.done" && item) done.push(item);
      if (type === "response.completed" || type === "response.incomplete") final = response;
      return type.startsWith("response.") && type !== "response.in_progress" && type !== "response.queued";
    },
    hasEnded: () => final !== undefined,
    draft() {
      // An item that was cut off may be listed only at the end.
      const items = final && final.output.length > done.length ? final.output : done;
      const counts = final?.usage;
      return {
        blocks: items.flatMap((item) => toBlocks(item, { model, of: items.length })),
        stop: stopOf(final, items),
        usage: counts
          ? { ...splitInput(counts.input_tokens, counts.input_tokens_details), output: counts.output_tokens }
          : NO_USAGE,
      };
    },
  };
}
