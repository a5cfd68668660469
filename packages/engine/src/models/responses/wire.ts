import { modelName } from "../../protocol/index.ts";
import { listOpenAiModels, openAiClient } from "../openai-client.ts";
import type { Wire } from "../wire.ts";
import { readResponses, responsesEvents } from "./reply.ts";
import { responsesRequest } from "./request.ts";

export const wire: Wire = {
  open: (call, signal) =>
    openAiClient(call.connection).responses.create(responsesRequest(call), { signal }).withResponse(),
  read: ({ request }, onText) => readResponses(modelName(request.model), onText),
  eventsOf: responsesEvents,
  listModels: listOpenAiModels,
};
