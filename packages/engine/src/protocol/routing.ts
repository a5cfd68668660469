import { z } from "zod";
import { ModelRef, Rates } from "./conversation.ts";
import { Name } from "./workflow.ts";

const MOST_LISTED_MODELS = 10;
const MOST_AGENTS = 100;

export const ModelChoice = z.object({
  ref: ModelRef,
  rates: Rates.nullable(),
  /** The keyring's id for the key that the task came with, which no other may ever replace. */
  ownKey: z.string().nullable(),
  /** The tokens that one request and its answer may hold together, where that is known. */
  window: z.number().optional(),
  /** True when a person named it for a task under way, which sets every class and policy aside. */
  pinned: z.boolean().optional(),
  /** The models that failed this conversation in a row, and how many replies it had by then. */
  detour: z.object({ left: z.array(z.string()), replies: z.number() }).optional(),
  /** Why the conversation did not get the model that was asked for, until the person has been told. */
  notice: z.string().optional(),
});
export type ModelChoice = z.infer<typeof ModelChoice>;

export const ModelClass = z.enum(["thinking", "coding", "fast"]);
export type ModelClass = z.infer<typeof ModelClass>;

export const RoutingPolicy = z.enum(["fallback", "cheapest", "fastest", "balanced"]);
export type RoutingPolicy = z.infer<typeof RoutingPolicy>;

const ModelName = z.string().trim().min(1).max(300);
const ModelNames = z.array(ModelName).max(MOST_LISTED_MODELS);
const classModels = (name: ModelClass): z.ZodOptional<typeof ModelNames> =>
  ModelNames.optional().describe(`The models of the class ${name}, as provider/model, the preferred first.`);

/** Which model each conversation gets. A task, a repository and the operator all say it in this shape. */
export const Routing = z.strictObject({
  policy: RoutingPolicy.optional().describe("How to choose within a class. Default: fallback, which takes the first."),
  thinking: classModels("thinking"),
  coding: classModels("coding"),
  fast: classModels("fast"),
  agents: z
    .record(Name, ModelName)
    .refine((agents) => Object.keys(agents).length <= MOST_AGENTS, `must name at most ${MOST_AGENTS} agents`)
    .optional()
    .describe("A class or a provider/model, by the agent's name."),
  fallbacks: ModelNames.optional().describe(
    "Where to go when a model fails. Default: the other connected providers. Empty: nowhere.",
  ),
});
export type Routing = z.infer<typeof Routing>;
