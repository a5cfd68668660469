import { z } from "zod";

export const MAX_UNITS = 100;
export const MAX_AGENTS = 10;

const Word = z.string().trim().min(1).max(200);
const Words = z.array(Word).max(100);

/** Something that one unit offers to others, such as a function, a type or a route. */
export const UnitInterface = z.object({ name: Word, signature: z.string().trim().max(4000) });
export type UnitInterface = z.infer<typeof UnitInterface>;

export const Milestone = z.object({ title: Word, weight: z.number() });
export type Milestone = z.infer<typeof Milestone>;

/** What a plan's step may say beside its title and files, when it is a unit of a swarm. */
export const UnitTerms = z
  .object({
    description: z.string().max(20_000),
    tables: Words,
    endpoints: Words,
    components: Words,
    locks: Words,
    publishes: z.array(UnitInterface).max(50),
    needs: Words,
    requires: Words,
    prefers: Words,
    contextSize: z.number().int().min(0),
    milestones: z.array(Milestone).max(20),
    checks: z.array(z.string().trim().min(1).max(10_000)).max(10),
    agent: Word,
    model: z.string().trim().min(1).max(300),
  })
  .partial();

/** The names that `constraints` on a card may limit, as in `max_files:5`. */
export const CARD_LIMITS = ["max_files", "max_parallel"] as const;
export type CardLimit = (typeof CARD_LIMITS)[number];

/** A kind of agent that a team has. Any number of its kind may work at once, unless `max_parallel` says otherwise. */
export const Card = z.object({
  name: z.string(),
  type: z.string(),
  /** `*` stands for every capability. */
  capabilities: z.array(z.string()),
  constraints: z.array(z.string()),
  /** A class of models, or one model as `provider/model`. */
  model: z.string().optional(),
  /** In tokens. */
  contextSize: z.number().optional(),
  languages: z.array(z.string()),
  specialties: z.array(z.string()),
  instructions: z.string().optional(),
});
export type Card = z.infer<typeof Card>;

export const ConflictPolicy = z.enum(["first_writer_wins", "merge_required", "escalate"]);
export type ConflictPolicy = z.infer<typeof ConflictPolicy>;

const teamSettings = {
  max_agents: z.number().int().min(1).max(MAX_AGENTS).describe("How many agents may work at once."),
  conflicts: ConflictPolicy.describe("How conflicts between units are settled."),
  lock_seconds: z.number().min(1).max(86_400).describe("How long a unit may keep another waiting for a lock."),
};

export const Team = z.object({ name: z.string(), ...teamSettings, agents: z.array(Card) });
export type Team = z.infer<typeof Team>;

export const Delegation = z.enum(["ask", "auto", "manual"]);
export type Delegation = z.infer<typeof Delegation>;

export const MAX_SAVED_CHARACTERS = 256 * 1024;
const Saved = z.string().min(1).max(MAX_SAVED_CHARACTERS);

export const SwarmOptions = z
  .strictObject({
    delegation: Delegation.describe(
      "ask shows the plan and the team and waits, auto goes straight on, and manual gives all to one agent. Default: as mode says.",
    ),
    team: Saved.describe("The name of a saved team, or its YAML. Default: the team named default."),
    plan: Saved.describe("The name of a saved plan, or its YAML. With one, no overseer plans."),
    ...teamSettings,
  })
  .partial();
export type SwarmOptions = z.infer<typeof SwarmOptions>;
