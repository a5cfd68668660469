import { CLAUDE_IDS, checkModel, claudeTraits } from "./catalog.ts";
import { check, checkShape, type Format, namedFrame, Rejection } from "./format.ts";
import { checkImages, imageInPrompt } from "./images.ts";
import { answerMessages } from "./messages-reply.ts";
import {
  type ContentBlock,
  checkSettings,
  MessagesRequest,
  readImages,
  readMessages,
  textOf,
} from "./messages-request.ts";
import type { Prompt } from "./prompt-cache.ts";
import { createSigner, type Signer } from "./signatures.ts";
import { checkPairs, checkUniqueNames } from "./tools.ts";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function contentOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
      return imageInPrompt(block.source);
    case "thinking":
      return block.thinking;
    case "tool_use":
      return `${block.id}${block.name}${JSON.stringify(block.input)}`;
    case "tool_result":
      return `${block.tool_use_id}${block.is_error ? "!" : ""}${textOf(block.content)}`;
  }
}

/** Lays the request out as the model reads it, and checks each signature on the way. */
function readPrompt(request: MessagesRequest, signer: Signer): Prompt {
  const parts: string[] = [];
  const breakpoints: number[] = [];
  const add = (part: string, breakpoint: unknown): void => {
    if (breakpoint) breakpoints.push(parts.length);
    parts.push(part);
  };

  for (const { cache_control, ...tool } of request.tools) add(JSON.stringify(tool), cache_control);
  signer.add(parts.toSorted().join());
  for (const block of [...request.system, ...request.messages.flatMap<ContentBlock>(({ content }) => content)]) {
    const part = contentOf(block);
    if (block.type === "thinking") signer.verify(block.thinking, block.signature);
    else signer.add(part);
    add(part, block.type !== "thinking" && block.cache_control);
  }
  if (request.cache_control) breakpoints.push(parts.length - 1);
  check(
    breakpoints.length <= 4,
    `A maximum of 4 blocks with cache_control may be provided. Found ${breakpoints.length}.`,
  );
  return { parts, breakpoints };
}

export const messagesFormat: Format = {
  api: "messages",
  accept(body, options, headers) {
    check(headers["anthropic-version"], "anthropic-version: header is required");
    const request = checkShape(MessagesRequest, body);
    const { model } = request;
    checkModel(model, options, CLAUDE_IDS);
    checkSettings(request);
    const signer = createSigner(model);
    return {
      seen: {
        model,
        system: textOf(request.system),
        toolNames: checkUniqueNames(request.tools.map(({ name }) => name)),
        messages: checkPairs(readMessages(request)),
        images: checkImages(readImages(request), options),
        maxOutputTokens: request.max_tokens,
      },
      streamed: request.stream,
      prompt: readPrompt(request, signer),
      answer(completion, usage) {
        const writes = completion.text !== "" || completion.calls.length > 0;
        const thinks = completion.thinking !== "" || (writes && claudeTraits(model).thinksUnasked);
        const shown = request.thinking?.display === "summarized" ? completion.thinking : "";
        const thinking = thinks ? { thinking: shown, signature: signer.sign(shown) } : null;
        return answerMessages(completion, usage, { model, thinking });
      },
    };
  },
  tooLong: (tokens, { contextWindow }) =>
    new Rejection(`prompt is too long: ${tokens} tokens > ${contextWindow} maximum`),
  errorBody: ({ status, message }) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message },
    request_id: "req_stand_in",
  }),
  errorFrame: namedFrame({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }),
  keepAliveFrame: `${namedFrame({ type: "ping" })}: keep-alive\n\n`,
};
