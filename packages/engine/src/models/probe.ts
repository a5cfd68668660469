import type { Connection, ModelOutcome, ModelRequest } from "../ports/models.ts";
import { Problem, type Provider, providerDefaults } from "../protocol/index.ts";
import { quote } from "./faults.ts";
import { listCards, whyUnlisted } from "./listing.ts";
import type { Wire } from "./wire.ts";

interface Target {
  provider: Provider;
  connection: Connection;
  modelId: string | null;
}

interface Means {
  wire: Wire;
  prompt: string;
  call(request: ModelRequest): Promise<ModelOutcome>;
}

/** The list of models is free. Only where it settles nothing, as for an alias or a gateway, is a model asked. */
export async function probe({ provider, connection, modelId }: Target, means: Means): Promise<{ models: string[] }> {
  const id = modelId ?? (provider === "tour" ? null : providerDefaults[provider].model);
  let models: string[] = [];
  try {
    models = (await listCards(means.wire, connection)).map((card) => card.id);
    // OpenRouter shows its list to anyone, so that says nothing of the key.
    if (provider !== "openrouter" && (modelId === null || models.includes(modelId))) return { models };
  } catch (error) {
    if (id === null) throw new Problem("invalid_input", whyUnlisted(error, connection));
  }

  const outcome = await means.call({
    model: { provider, id: id ?? "" },
    system: "",
    tools: [],
    entries: [{ role: "user", text: means.prompt }],
    maxOutputTokens: 16,
    effort: null,
    cacheKey: "probe",
  });
  if ("reply" in outcome) return { models };
  const choices = models.length > 0 ? ` Its models: ${quote(models.join(", "), connection.key)}` : "";
  throw new Problem("invalid_input", `${outcome.failure.message}${choices}`);
}
