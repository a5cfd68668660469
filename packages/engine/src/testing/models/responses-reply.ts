import type { Usage } from "../../protocol/index.ts";
import { type Completion, randomId } from "./completion.ts";
import { type Answer, deltasOf, namedFrame } from "./format.ts";

interface Written {
  item: { id: string; [field: string]: unknown };
  /** What `response.output_item.added` has yet to show. */
  blank: object;
  deltaType: string;
  content: string;
}

export function sealReasoning(id: string, model: string): string {
  return Buffer.from(`${id} ${model}`).toString("base64");
}

/** An item's id ends in that of the reasoning that led to it, so that a later request can be checked for the pair. */
function writeItems({ thinking, text, calls, stop }: Completion, model: string, reasons: boolean): Written[] {
  const items: Written[] = [];
  const reasoningId = reasons && (thinking || text || calls.length > 0) ? `rs_${randomId()}` : null;
  const idFor = (kind: string): string => `${kind}_${randomId(8)}${reasoningId ? `-${reasoningId}` : ""}`;
  const status = stop === "length" ? "incomplete" : "completed";
  if (reasoningId) {
    const summary = thinking ? [{ type: "summary_text", text: thinking }] : [];
    items.push({
      item: { id: reasoningId, type: "reasoning", summary, encrypted_content: sealReasoning(reasoningId, model) },
      blank: { summary: [], encrypted_content: null },
      deltaType: "response.reasoning_summary_text.delta",
      content: thinking,
    });
  }
  if (text || stop === "refusal") {
    const part =
      stop === "refusal" ? { type: "refusal", refusal: text } : { type: "output_text", text, annotations: [] };
    const phase = calls.length > 0 ? "commentary" : "final_answer";
    items.push({
      item: { id: idFor("msg"), type: "message", role: "assistant", status, phase, content: [part] },
      blank: { content: [] },
      deltaType: `response.${part.type}.delta`,
      content: text,
    });
  }
  for (const { id, ...call } of calls) {
    items.push({
      item: { id: idFor("fc"), type: "function_call", status, call_id: id ?? `call_${randomId()}`, ...call },
      blank: { arguments: "" },
      deltaType: "response.function_call_arguments.delta",
      content: call.arguments,
    });
  }
  return items;
}

function countsOf({ input, cacheRead, cacheWrite, output }: Usage): object {
  return {
    input_tokens: input + cacheRead + cacheWrite,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input + cacheRead + cacheWrite + output,
  };
}

export function answerResponses(
  completion: Completion,
  usage: Usage | null,
  setting: { model: string; reasons: boolean },
): Answer {
  const items = writeItems(completion, setting.model, setting.reasons);
  const cutOff = completion.stop === "length";
  const started = {
    id: `resp_${randomId()}`,
    object: "response",
    model: setting.model,
    status: "in_progress",
    output: [],
    error: null,
  };
  const whole = {
    ...started,
    status: cutOff ? "incomplete" : "completed",
    incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
    output: items.map(({ item }) => item),
    usage: usage && countsOf(usage),
  };
  const events = [
    { type: "response.created", response: started },
    ...items.flatMap(({ item, blank, deltaType, content }, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...item, ...blank } },
      ...deltasOf(content).map((delta) => ({ type: deltaType, output_index, item_id: item.id, delta })),
      { type: "response.output_item.done", output_index, item },
    ]),
  ];
  return {
    whole,
    contentFrames: events.map((event, sequence_number) => namedFrame({ ...event, sequence_number })),
    finalFrames: [namedFrame({ type: `response.${whole.status}`, response: whole, sequence_number: events.length })],
  };
}
