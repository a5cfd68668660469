import { z } from "zod";
import { conditionFault } from "../conduct/index.ts";
import { Constraint, type Protocol, Trigger } from "../protocol/index.ts";
import { readDocument } from "./document.ts";
import { choice, compact, keyed, line, listOf, namesOf, numeric, wholeNumber } from "./fields.ts";
import type { SavedText } from "./shelf.ts";

/** One file's own rules, before it has inherited any. */
export interface ProtocolFile extends Protocol {
  parents: string[];
}

const MOST_PARENTS = 10;
const MOST_CONSTRAINTS = 50;
const MOST_TRIGGERS = 20;
const DAY_SECONDS = 86_400;
const IN_A_DAY = `must be from 1 to ${DAY_SECONDS}`;

const Condition = line(1000)
  .overwrite((condition) => condition.replace(/\s+/g, " "))
  .superRefine((condition, context) => {
    const fault = context.issues.length === 0 && conditionFault(condition);
    if (fault) context.addIssue(fault);
  });

const ConstraintEntry = keyed({
  name: line(200).optional(),
  condition: Condition,
  severity: choice(Constraint.shape.severity.options),
  message: line(1000).optional(),
}).transform(({ name, ...constraint }): Constraint => compact({ name: name ?? constraint.condition, ...constraint }));

const TriggerEntry = keyed({
  on: choice(Trigger.shape.on.options),
  action: choice(Trigger.shape.action.options),
  seconds: numeric(z.number().min(1, IN_A_DAY).max(DAY_SECONDS, IN_A_DAY)).optional(),
  times: wholeNumber(1, 100).optional(),
}).transform(({ times, ...trigger }, context): Trigger => {
  const { on, action, seconds } = trigger;
  if (on === "timeout" && seconds === undefined) context.addIssue("needs seconds: how long an agent's visit may last");
  if (on !== "timeout" && seconds !== undefined) context.addIssue("has seconds, which only a timeout takes. Remove it");
  if (action !== "retry" && times !== undefined) context.addIssue("has times, which only a retry takes. Remove it");
  return compact({ ...trigger, times: times ?? 3 });
});

const File = keyed({
  name: line(200).optional(),
  version: line(64).default("1"),
  description: line(4000).optional(),
  depends_on: namesOf(MOST_PARENTS),
  constraints: listOf(ConstraintEntry, MOST_CONSTRAINTS),
  triggers: listOf(TriggerEntry, MOST_TRIGGERS),
});

export function readProtocol(saved: SavedText): ProtocolFile {
  const { name = saved.name, version, depends_on, constraints, triggers } = readDocument(File, saved);
  return { name, version, parents: depends_on, constraints, triggers };
}
