import { ConnectableProvider, ProviderForm, parseInput } from "@proofloop/engine/protocol";
import { z } from "zod";
import { Nothing, type Route, route } from "../route.ts";

const Summary = z.object({
  provider: ConnectableProvider,
  source: z.enum(["saved", "environment"]),
  url: z.string(),
  keyEnding: z.string().nullable(),
  model: z.string().nullable(),
});

export const keyRoutes: Route[] = [
  route(
    {
      is: "GET /keys",
      summary: "List the providers that you can use",
      gives: { 200: z.object({ keys: z.array(Summary) }) },
    },
    async ({ engine, user }) => ({ keys: (await engine.overview(user)).providers }),
  ),
  route(
    {
      is: "POST /keys",
      summary: "Test a provider's key or URL, and save it encrypted",
      body: ProviderForm,
      gives: { 200: Summary },
    },
    ({ engine, user, body }) => engine.connectProvider(user, body),
  ),
  route(
    { is: "DELETE /keys/{id}", summary: "Forget your saved key for the provider `id`", gives: { 200: Nothing } },
    ({ engine, user, id }) => engine.disconnectProvider(user, parseInput(ConnectableProvider, id, "The provider")),
  ),
];
