import type { Usage } from "../../protocol/index.ts";
import { type Completion, randomId, tokensIn } from "./completion.ts";
import { type Answer, deltasOf } from "./format.ts";
import type { StandInOptions } from "./script.ts";

type Dialect = NonNullable<StandInOptions["dialect"]>;

interface Call {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export const dataFrame = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;

function writeCalls({ calls }: Completion, dialect: Dialect): Call[] {
  return calls.map(({ id, ...call }, index) => ({
    id: id ?? (dialect === "mistral" ? randomId(9) : `call_${randomId()}`),
    type: "function",
    function: call,
    ...(dialect === "gemini" &&
      index === 0 && { extra_content: { google: { thought_signature: `signed-${randomId()}` } } }),
  }));
}

function callDeltas(call: Call, index: number, dialect: Dialect): object[] {
  if (dialect === "gemini") return [call];
  if (dialect === "ollama" || dialect === "mistral") return [{ ...call, index }];
  const pieces = deltasOf(call.function.arguments).map((piece) => ({ index, function: { arguments: piece } }));
  return [{ ...call, index, function: { name: call.function.name, arguments: "" } }, ...pieces];
}

function thinkingFields(text: string, dialect: Dialect): { content?: object[] } & Record<string, unknown> {
  if (!text || dialect === "openai" || dialect === "gemini") return {};
  if (dialect === "mistral") return { content: [{ type: "thinking", thinking: [{ type: "text", text }] }] };
  if (dialect === "openrouter")
    return { reasoning: text, reasoning_details: [{ type: "reasoning.text", index: 0, text }] };
  return dialect === "ollama" ? { reasoning: text } : { reasoning_content: text };
}

function countsOf({ input, cacheRead, cacheWrite, output }: Usage, completion: Completion, dialect: Dialect): object {
  const reasoning = Math.min(output, tokensIn(completion.thinking.length));
  return {
    prompt_tokens: input + cacheRead + cacheWrite,
    completion_tokens: dialect === "xai" ? output - reasoning : output,
    total_tokens: input + cacheRead + cacheWrite + output,
    prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    completion_tokens_details: { reasoning_tokens: reasoning },
  };
}

export function answerChat(
  completion: Completion,
  usage: Usage | null,
  { model, dialect, usageAsked }: { model: string; dialect: Dialect; usageAsked: boolean },
): Answer {
  const calls = writeCalls(completion, dialect);
  const ended = calls.length > 0 && dialect !== "gemini" && dialect !== "ollama" ? "tool_calls" : "stop";
  const refusal = dialect === "gemini" ? "content_filter: PROHIBITED_CONTENT" : "content_filter";
  const finish_reason = { end: ended, length: "length", refusal }[completion.stop];
  const counts = usage ? countsOf(usage, completion, dialect) : undefined;
  const head = { id: `chatcmpl-${randomId()}`, created: 0, model };
  const chunk = (choices: object[], rest?: object): string =>
    dataFrame({ ...head, object: "chat.completion.chunk", choices, ...rest });
  const contentOf = (text: string, thoughts: object[] = []): unknown =>
    dialect === "mistral" ? [...thoughts, { type: "text", text }] : text;

  const deltas = [
    { role: "assistant", content: "" },
    ...deltasOf(completion.thinking).map((piece) => thinkingFields(piece, dialect)),
    ...deltasOf(completion.text).map((piece) => ({ content: contentOf(piece) })),
    ...calls.flatMap((call, index) => callDeltas(call, index, dialect)).map((delta) => ({ tool_calls: [delta] })),
  ];
  const { content: thoughts, ...thinking } = thinkingFields(completion.thinking, dialect);
  const message = {
    role: "assistant",
    content: completion.text ? contentOf(completion.text, thoughts) : (thoughts ?? null),
    ...thinking,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  return {
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage: counts },
    contentFrames: [
      ...(dialect === "openrouter" ? [": OPENROUTER PROCESSING\n\n"] : []),
      ...deltas.map((delta) => chunk([{ index: 0, delta, finish_reason: null }])),
    ],
    finalFrames: [
      chunk([{ index: 0, delta: {}, finish_reason }], { usage: dialect === "mistral" ? counts : undefined }),
      ...(usageAsked && counts ? [chunk([], { usage: counts })] : []),
      "data: [DONE]\n\n",
    ],
  };
}
