import { parseModel } from "../models/index.ts";
import { type ModelRef, Problem, parseInput, type Routing, type Workflow } from "../protocol/index.ts";
import { foreignRefusal, isOffer, type OfferParts, offerOf, type Terms } from "./offers.ts";
import { ModelSettings, namedModels } from "./settings.ts";

/** Before a task's key is sent anywhere, since a request that names another provider may mean the key for that one. */
export function requireOneProvider(own: ModelRef, routing: Routing = {}): void {
  const named = namedModels(parseInput(ModelSettings, routing, "routing")).map(({ name }) => parseModel(name));
  const foreign = named.find(({ provider }) => provider !== own.provider);
  if (foreign) throw new Problem("invalid_input", `${foreignRefusal(foreign, own)} Name the key's model as model.`);
}

/** A model that the request itself names is refused at the start. One from farther away is only passed over. */
export async function requireRoutable(
  parts: OfferParts,
  terms: Terms,
  { workflow, routing = {} }: { workflow: Workflow; routing?: Routing },
): Promise<void> {
  const agents = Object.fromEntries(Object.entries(workflow.agents).map(([name, { model }]) => [name, model ?? null]));
  parseInput(ModelSettings, { agents }, `The model of an agent in the workflow ${workflow.name}`);
  const named = namedModels(parseInput(ModelSettings, routing, "routing"));
  const verdicts = await Promise.all(named.map(({ name }) => offerOf(parts, terms, parseModel(name))));
  for (const verdict of verdicts) if (!isOffer(verdict)) throw new Problem("invalid_input", verdict.reason);
}
