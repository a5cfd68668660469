import { z } from "zod";
import { MAX_UNITS, PlanSubmission, parseInput, Risk } from "../protocol/index.ts";
import { readDocument, writeDocument } from "./document.ts";
import { choice, compact, keyed, listOf, namesOf, numeric, snakeCase, Text } from "./fields.ts";
import type { SavedText } from "./shelf.ts";

/** The tighter limits are those of a plan that an overseer hands in. */
const LONGEST_LIST = 1000;
const Texts = listOf(Text, LONGEST_LIST);
const Names = namesOf(LONGEST_LIST);

/** An entry that may be written as the value of its first key alone. */
function orShort<Entry>(key: string, entry: z.ZodType<Entry>): z.ZodType<Entry> {
  return z.preprocess((value) => (typeof value === "string" ? { [key]: value } : value), entry);
}

const Milestone = orShort("title", keyed({ title: Text, weight: numeric(z.number()).default(1) }));
const Published = orShort("name", keyed({ name: Text, signature: Text.default("") }));

const Step = keyed({
  id: Text.optional(),
  title: Text,
  description: Text.optional(),
  depends_on: Names.optional(),
  risk: choice(Risk.options).default("low"),
  files: Texts,
  tables: Names.optional(),
  endpoints: Texts.optional(),
  components: Names.optional(),
  locks: Texts.optional(),
  publishes: listOf(Published, LONGEST_LIST).optional(),
  needs: Texts.optional(),
  requires: Names.optional(),
  prefers: Names.optional(),
  context_size: numeric(z.number()).optional(),
  milestones: listOf(Milestone, LONGEST_LIST).optional(),
  checks: Texts.optional(),
  agent: Text.optional(),
  model: Text.optional(),
}).transform(({ depends_on, context_size, ...step }) =>
  compact({ ...step, dependsOn: depends_on, contextSize: context_size }),
);

const PlanFile = keyed({
  summary: Text.default(""),
  steps: listOf(Step, MAX_UNITS).refine((steps) => steps.length > 0, "needs a step, such as { title: Add the route }"),
  risks: Texts,
});

export function readPlan(saved: SavedText): PlanSubmission {
  return parseInput(PlanSubmission, readDocument(PlanFile, saved), saved.label);
}

/** The text of a file that reads back as this plan. */
export function planYaml({ summary, steps, risks }: PlanSubmission): string {
  const entries = steps.map(({ id, title, ...terms }) => ({
    id,
    title,
    ...Object.fromEntries(Object.entries(terms).map(([key, value]) => [snakeCase(key), value])),
  }));
  return writeDocument({ summary, steps: entries, risks });
}
