import { z } from "zod";
import { isObject } from "../models/json.ts";
import { parseModel } from "../models/providers.ts";
import { CARD_LIMITS, type Card, ConflictPolicy, MAX_AGENTS, ModelClass, messageOf, Team } from "../protocol/index.ts";
import { classNamed } from "../routing/settings.ts";
import { repeatsIn } from "../support/repeats.ts";
import { readDocument, writeDocument } from "./document.ts";
import { choice, compact, keyed, line, listOf, namesOf, numeric, snakeCase, Text, wholeNumber } from "./fields.ts";
import type { SavedText } from "./shelf.ts";

const MOST_CARDS = 50;
const MOST_NAMES = 100;
const MOST_INSTRUCTION_CHARACTERS = 8000;
const LIMIT_FORM = `must be ${CARD_LIMITS.map((name) => `${name}:N`).join(" or ")}, with a whole number from 1 to 1000`;

const ModelWish = line(300).transform((name, context) => {
  const named = classNamed(name);
  try {
    if (!named) parseModel(name);
  } catch (error) {
    context.addIssue(`${messageOf(error)} The classes are ${ModelClass.options.join(", ")}`);
  }
  return named ?? name;
});

const Limit = z.string({ error: LIMIT_FORM }).transform((typed, context) => {
  const [, key = "", digits] = /^([^:]*):\s*(\d+)\s*$/.exec(typed) ?? [];
  const [name, count] = [snakeCase(key), Number(digits)];
  const isLimit = CARD_LIMITS.some((known) => known === name) && count >= 1 && count <= 1000;
  if (!isLimit) context.addIssue(`"${typed}" ${LIMIT_FORM}`);
  return `${name}:${count}`;
});

/** With a space after its colon, YAML reads a limit as a map. */
function spelledOut(value: unknown): unknown[] {
  if (typeof value === "string") return value.split(",");
  if (!isObject(value)) return [value];
  return Object.entries(value).map(([name, count]) => `${name}:${typeof count === "string" ? count : ""}`);
}

const Limits = z
  .preprocess((value) => [value ?? []].flat().flatMap(spelledOut), listOf(Limit, MOST_NAMES))
  .superRefine((limits, context) => {
    const [twice] = repeatsIn(limits.map((limit) => limit.replace(/:.*/, "")));
    if (twice) context.addIssue(`has ${twice} twice. Keep one`);
  });

const CardEntry = keyed({
  name: line(64)
    .toLowerCase()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u, "may have letters, digits, spaces, dots, _ and -"),
  type: line(200).optional(),
  capabilities: namesOf(MOST_NAMES),
  constraints: Limits,
  model: ModelWish.optional(),
  context_size: wholeNumber(1, 100_000_000).optional(),
  languages: namesOf(MOST_NAMES),
  specialties: namesOf(MOST_NAMES),
  instructions: Text.max(MOST_INSTRUCTION_CHARACTERS, `may have ${MOST_INSTRUCTION_CHARACTERS} characters`).optional(),
}).transform(
  ({ context_size, type, ...card }): Card => compact({ ...card, type: type ?? card.name, contextSize: context_size }),
);

const TeamFile = keyed({
  name: line(200).optional(),
  max_agents: wholeNumber(1, MAX_AGENTS).default(MAX_AGENTS),
  conflicts: choice(ConflictPolicy.options).default("escalate"),
  lock_seconds: numeric(Team.shape.lock_seconds).default(1800),
  agents: listOf(CardEntry, MOST_CARDS).superRefine((cards, context) => {
    const [twice] = repeatsIn(cards.map(({ name }) => name));
    if (twice) context.addIssue(`has two cards named ${twice}. Rename one`);
    if (cards.length === 0) context.addIssue('needs a card, such as { name: generalist, capabilities: ["*"] }');
  }),
});

export function readTeam(saved: SavedText): Team {
  const { name = saved.name, ...team } = readDocument(TeamFile, saved);
  return { name, ...team };
}

function entryOf({
  name,
  type,
  capabilities,
  constraints,
  model,
  contextSize,
  languages,
  specialties,
  instructions,
}: Card): object {
  const entry = {
    name,
    type,
    capabilities,
    constraints,
    model,
    context_size: contextSize,
    languages,
    specialties,
    instructions,
  };
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => !Array.isArray(value) || value.length > 0));
}

/** The text of a file that reads back as this team. */
export function teamYaml({ name, max_agents, conflicts, lock_seconds, agents }: Team): string {
  return writeDocument({ name, max_agents, conflicts, lock_seconds, agents: agents.map(entryOf) });
}
