import { listOpenAiModels, openAiClient } from "../openai-client.ts";
import { nameOf } from "../providers.ts";
import type { Wire } from "../wire.ts";
import { readResponses, responsesEvents } from "./reply.ts";
import { responsesRequest } from "./request.ts";

export const wire: Wire = {
  open: (call, signal) =>
    openAiClient(call.connection).responses.create(responsesRequest(call), { signal }).withResponse(),
  read: ({ request }, onText) => readResponses(nameOf(request.model), onText),
  eventsOf: responsesEvents,
  listModels: listOpenAiModels,
};
