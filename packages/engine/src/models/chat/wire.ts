import { modelName } from "../../protocol/index.ts";
import { listOpenAiModels, openAiClient } from "../openai-client.ts";
import type { Wire } from "../wire.ts";
import { chatEvents, readChat } from "./reply.ts";
import { chatRequest } from "./request.ts";

export const wire: Wire = {
  open: (call, signal) =>
    openAiClient(call.connection).chat.completions.create(chatRequest(call), { signal }).withResponse(),
  read: ({ request }, onText) => readChat(modelName(request.model), onText),
  eventsOf: chatEvents,
  listModels: listOpenAiModels,
};
