import type { Usage } from "../../protocol/index.ts";
import { type Completion, randomId } from "./completion.ts";
import { type Answer, deltasOf, namedFrame } from "./format.ts";

interface Written {
  start: object;
  deltas: object[];
  whole: object;
}

interface Setting {
  model: string;
  thinking: { thinking: string; signature: string } | null;
}

/** The service sends an object even for a call that it cut off. */
function inputOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}

function writeBlocks({ text, calls }: Completion, thought: Setting["thinking"]): Written[] {
  const blocks: Written[] = [];
  if (thought) {
    blocks.push({
      start: { type: "thinking", thinking: "", signature: "" },
      deltas: [
        ...deltasOf(thought.thinking).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature: thought.signature },
      ],
      whole: { type: "thinking", ...thought },
    });
  }
  if (text) {
    blocks.push({
      start: { type: "text", text: "", citations: null },
      deltas: deltasOf(text).map((piece) => ({ type: "text_delta", text: piece })),
      whole: { type: "text", text, citations: null },
    });
  }
  for (const call of calls) {
    const start = { type: "tool_use", id: call.id ?? `toolu_${randomId()}`, name: call.name, input: {} };
    const pieces = call.arguments === "{}" ? [] : ["", ...deltasOf(call.arguments)];
    blocks.push({
      start,
      deltas: pieces.map((piece) => ({ type: "input_json_delta", partial_json: piece })),
      whole: { ...start, input: inputOf(call.arguments) },
    });
  }
  return blocks;
}

export function answerMessages(completion: Completion, usage: Usage | null, setting: Setting): Answer {
  const blocks = writeBlocks(completion, setting.thinking);
  const ended = completion.calls.length > 0 ? "tool_use" : "end_turn";
  const stop = {
    stop_reason: { end: ended, length: "max_tokens", refusal: "refusal" }[completion.stop],
    stop_sequence: null,
  };
  const message = { id: `msg_${randomId()}`, type: "message", role: "assistant", model: setting.model };
  const counts = (output: number | undefined): object | undefined =>
    usage
      ? {
          input_tokens: usage.input,
          cache_creation_input_tokens: usage.cacheWrite,
          cache_read_input_tokens: usage.cacheRead,
          output_tokens: output,
        }
      : undefined;

  return {
    whole: { ...message, ...stop, content: blocks.map(({ whole }) => whole), usage: counts(usage?.output) },
    contentFrames: [
      { type: "message_start", message: { ...message, content: [], stop_reason: null, usage: counts(1) } },
      { type: "ping" },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
    ].map(namedFrame),
    finalFrames: [
      {
        type: "message_delta",
        delta: stop,
        usage: usage ? { input_tokens: null, output_tokens: usage.output } : undefined,
      },
      { type: "message_stop" },
    ].map(namedFrame),
  };
}
