import { z } from "zod";
import { checkModel, gptVersion } from "./catalog.ts";
import { answerChat, dataFrame } from "./chat-reply.ts";
import { check, checkShape, type Format, Rejection } from "./format.ts";
import { checkImages, ImageUrl, imageInPrompt } from "./images.ts";
import { openAiErrorBody, openAiTooLong } from "./openai-errors.ts";
import { messageInPrompt } from "./prompt-cache.ts";
import type { SeenImage, SeenMessage } from "./script.ts";
import { checkPairs, checkUniqueNames, ToolName, ToolSchema } from "./tools.ts";

const Call = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal("function"),
  function: z.strictObject({ name: ToolName, arguments: z.string() }),
  extra_content: z.object({ google: z.object({ thought_signature: z.string() }) }).optional(),
});

const Part = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string() }),
  z.strictObject({ type: z.literal("image_url"), image_url: z.strictObject({ url: ImageUrl }) }),
]);

const Message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("system"), content: z.string() }),
  z.strictObject({ role: z.literal("user"), content: z.union([z.string(), z.array(Part).min(1)]) }),
  z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.string().nullish(),
    tool_calls: z.array(Call).min(1).optional(),
    reasoning_content: z.string().optional(),
    reasoning_details: z.array(z.unknown()).optional(),
  }),
]);

const Tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({ name: ToolName, description: z.string().optional(), parameters: ToolSchema }),
});

const ChatRequest = z.strictObject({
  model: z.string(),
  messages: z.array(Message).min(1),
  tools: z.array(Tool).min(1).optional(),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  reasoning_effort: z.enum(["none", "low", "medium", "high"]).optional(),
  cache_control: z.strictObject({ type: z.literal("ephemeral") }).optional(),
  prompt_cache_key: z.string().max(64).optional(),
  stream: z.boolean().default(false),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
});
type ChatRequest = z.infer<typeof ChatRequest>;

const callsIn = ({ messages }: ChatRequest): z.infer<typeof Call>[][] =>
  messages.flatMap((message) => (message.role === "assistant" && message.tool_calls ? [message.tool_calls] : []));

function checkAsOpenAi(request: ChatRequest): void {
  const version = gptVersion(request.model);
  const reasons = version >= 5 || /^o\d/.test(request.model);
  check(!reasons || !request.max_tokens, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
  check(reasons || !request.reasoning_effort, "Unrecognized request argument supplied: reasoning_effort");
  const effort = request.reasoning_effort ?? (version >= 5.6 ? "medium" : "none");
  check(
    !request.tools || version < 5.4 || effort === "none",
    `Function tools with reasoning_effort are not supported for ${request.model} in /v1/chat/completions.`,
  );
}

function checkAsMistral(request: ChatRequest): void {
  const { messages, max_completion_tokens, stream_options, prompt_cache_key, reasoning_effort } = request;
  const calls = callsIn(request).flat();
  const hasExtras =
    messages.some((message) => "reasoning_content" in message || "reasoning_details" in message) ||
    calls.some((call) => call.extra_content);
  if (hasExtras || max_completion_tokens || stream_options || prompt_cache_key || reasoning_effort) {
    throw new Rejection("Extra inputs are not permitted", 422);
  }
  for (const { id } of calls)
    check(/^[a-zA-Z0-9]{9}$/.test(id), `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
  messages.forEach(({ role }, index) => {
    check(role !== "user" || messages[index - 1]?.role !== "tool", "Unexpected role 'user' after role 'tool'");
  });
  check(["user", "tool"].includes(messages.at(-1)?.role ?? ""), "Expected last role User or Tool");
}

function checkAsGemini(request: ChatRequest): void {
  for (const [first] of callsIn(request)) {
    check(first?.extra_content, "Function call is missing a thought_signature in functionCall parts.");
  }
}

/** These servers render the model's chat template, which parses the arguments and may want roles to take turns. */
function checkAsLocal(request: ChatRequest): void {
  for (const call of callsIn(request).flat()) {
    try {
      z.record(z.string(), z.unknown()).parse(JSON.parse(call.function.arguments));
    } catch {
      throw new Rejection("invalid tool call arguments");
    }
  }
  request.messages.forEach(({ role }, index) => {
    check(role === "tool" || role !== request.messages[index - 1]?.role, "Conversation roles must alternate");
  });
}

const DIALECT_CHECKS = {
  openai: checkAsOpenAi,
  mistral: checkAsMistral,
  gemini: checkAsGemini,
  ollama: checkAsLocal,
  llamacpp: checkAsLocal,
  xai: null,
  openrouter: null,
  vllm: null,
};

function textOf(content: string | z.infer<typeof Part>[]): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
}

function readImages({ messages }: ChatRequest): SeenImage[] {
  return messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap((part) => (part.type === "image_url" ? part.image_url.url : []));
}

function readMessages({ messages }: ChatRequest): SeenMessage[] {
  return messages.flatMap((message): SeenMessage[] => {
    if (message.role === "tool") {
      return [{ role: "tool", callId: message.tool_call_id, name: "", text: message.content, isError: false }];
    }
    if (message.role !== "assistant")
      return message.role === "user" ? [{ role: "user", text: textOf(message.content) }] : [];
    check(message.content || message.tool_calls, "An assistant message must have either content or tool_calls.");
    const calls = (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
    return [{ role: "assistant", text: message.content ?? "", calls }];
  });
}

export const chatFormat: Format = {
  api: "chat",
  accept(body, options) {
    const { dialect = "openai" } = options;
    const request = checkShape(ChatRequest, body, dialect === "mistral" ? 422 : 400);
    const { model, tools = [] } = request;
    checkModel(model, options);
    check(!request.cache_control || dialect === "openrouter", "Unrecognized request argument supplied: cache_control");
    DIALECT_CHECKS[dialect]?.(request);
    const system = request.messages.find((message) => message.role === "system")?.content ?? "";
    const messages = checkPairs(readMessages(request));
    const images = checkImages(readImages(request), options);
    // Ollama doesn't know the newer field, and ignores it.
    const maxOutputTokens = request.max_tokens ?? (dialect === "ollama" ? null : request.max_completion_tokens) ?? null;
    const usageAsked = request.stream_options?.include_usage ?? false;
    return {
      seen: {
        model,
        system,
        toolNames: checkUniqueNames(tools.map((tool) => tool.function.name)),
        messages,
        images,
        maxOutputTokens,
      },
      streamed: request.stream,
      prompt: {
        parts: [JSON.stringify(tools), system, ...images.map(imageInPrompt), ...messages.map(messageInPrompt)],
        breakpoints: null,
      },
      answer: (completion, usage) => answerChat(completion, usage, { model, dialect, usageAsked }),
    };
  },
  tooLong: openAiTooLong,
  errorBody: openAiErrorBody,
  errorFrame: dataFrame({ error: { code: 502, message: "The provider disconnected." } }),
  keepAliveFrame: `: keep-alive\n\n${dataFrame({ choices: [{ index: 0, delta: { content: "" }, finish_reason: null }] })}`,
};
