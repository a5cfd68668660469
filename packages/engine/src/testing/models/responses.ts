import { z } from "zod";
import { checkModel, GPT_IDS, gptVersion } from "./catalog.ts";
import { check, checkShape, type Format, namedFrame, Rejection } from "./format.ts";
import { checkImages, ImageUrl, imageInPrompt } from "./images.ts";
import { openAiErrorBody, openAiTooLong } from "./openai-errors.ts";
import { messageInPrompt } from "./prompt-cache.ts";
import { answerResponses, sealReasoning } from "./responses-reply.ts";
import type { SeenImage, SeenMessage } from "./script.ts";
import { checkPairs, checkUniqueNames, currentReply, ToolName, ToolSchema } from "./tools.ts";

const CallId = z.string().min(1).max(64);
const replayed = { id: z.string().optional(), status: z.string().optional() };
const TextPart = z.looseObject({ type: z.enum(["input_text", "output_text", "summary_text"]), text: z.string() });
const ImagePart = z.strictObject({
  type: z.literal("input_image"),
  image_url: ImageUrl,
  detail: z.enum(["low", "high", "auto"]),
});

const Item = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("message").optional(),
    role: z.enum(["user", "assistant"]),
    content: z.union([z.string(), z.array(z.discriminatedUnion("type", [TextPart, ImagePart]))]),
    phase: z.enum(["commentary", "final_answer"]).nullish(),
    ...replayed,
  }),
  z.strictObject({
    type: z.literal("function_call"),
    call_id: CallId,
    name: ToolName,
    arguments: z.string(),
    ...replayed,
  }),
  z.strictObject({ type: z.literal("function_call_output"), call_id: CallId, output: z.string(), ...replayed }),
  z.strictObject({
    type: z.literal("reasoning"),
    id: z.string(),
    summary: z.array(TextPart),
    encrypted_content: z.string(),
  }),
]);
type Item = z.infer<typeof Item>;

const Tool = z.strictObject({
  type: z.literal("function"),
  name: ToolName,
  description: z.string().optional(),
  parameters: ToolSchema,
  strict: z.literal(false),
});

const ResponsesRequest = z.strictObject({
  model: z.string(),
  instructions: z.string().default(""),
  input: z.array(Item).min(1),
  tools: z.array(Tool).default([]),
  max_output_tokens: z.int().min(16).optional(),
  reasoning: z
    .strictObject({ effort: z.enum(["none", "low", "medium", "high"]).optional(), summary: z.string().optional() })
    .optional(),
  include: z.array(z.literal("reasoning.encrypted_content")).optional(),
  prompt_cache_key: z.string().max(64).optional(),
  store: z.boolean().optional(),
  stream: z.boolean().default(false),
});

function checkReasoning(input: Item[], model: string): void {
  const ids = new Set<string>();
  input.forEach((item, index) => {
    if (!item.id) return;
    check(!ids.has(item.id), `Duplicate item found with id ${item.id}.`);
    ids.add(item.id);
    if (item.type !== "reasoning") {
      const [, reasoningId] = item.id.split("-");
      check(
        !reasoningId || ids.has(reasoningId),
        `Item '${item.id}' was provided without its required 'reasoning' item.`,
      );
      return;
    }
    const follows = input[index + 1]?.id?.endsWith(`-${item.id}`);
    check(follows, `Item '${item.id}' of type 'reasoning' was provided without its required following item.`);
    if (item.encrypted_content !== sealReasoning(item.id, model)) {
      throw new Rejection(
        `The encrypted content for item ${item.id} could not be verified.`,
        400,
        "invalid_encrypted_content",
      );
    }
  });
}

function readItems(input: Item[]): SeenMessage[] {
  const seen: SeenMessage[] = [];
  for (const item of input) {
    if (item.type === "function_call") {
      currentReply(seen).calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
    } else if (item.type === "function_call_output") {
      seen.push({ role: "tool", callId: item.call_id, name: "", text: item.output, isError: false });
    } else if (item.type !== "reasoning") {
      const text =
        typeof item.content === "string"
          ? item.content
          : item.content.map((part) => (part.type === "input_image" ? "" : part.text)).join("");
      if (item.role === "user") seen.push({ role: "user", text });
      else currentReply(seen).text += text;
    }
  }
  return seen;
}

function readImages(input: Item[]): SeenImage[] {
  return input
    .flatMap((item) => ("content" in item && Array.isArray(item.content) ? item.content : []))
    .flatMap((part) => (part.type === "input_image" ? part.image_url : []));
}

export const responsesFormat: Format = {
  api: "responses",
  accept(body, options) {
    const request = checkShape(ResponsesRequest, body);
    const { model } = request;
    checkModel(model, options, GPT_IDS);
    const reasons = gptVersion(model) >= 5;
    check(reasons || !(request.reasoning || request.include), "Unsupported parameter: this model does not reason.");
    checkReasoning(request.input, model);
    const messages = checkPairs(readItems(request.input));
    const images = checkImages(readImages(request.input), options);
    return {
      seen: {
        model,
        system: request.instructions,
        toolNames: checkUniqueNames(request.tools.map(({ name }) => name)),
        messages,
        images,
        maxOutputTokens: request.max_output_tokens ?? null,
      },
      streamed: request.stream,
      prompt: {
        parts: [
          JSON.stringify(request.tools),
          request.instructions,
          ...images.map(imageInPrompt),
          ...messages.map(messageInPrompt),
        ],
        breakpoints: null,
      },
      answer: (completion, usage) => answerResponses(completion, usage, { model, reasons }),
    };
  },
  tooLong: openAiTooLong,
  errorBody: openAiErrorBody,
  errorFrame: namedFrame({
    type: "response.failed",
    response: { status: "failed", output: [], error: { code: "server_error", message: "The server had an error." } },
  }),
  keepAliveFrame: `${namedFrame({ type: "keepalive" })}: keep-alive\n\n`,
};
