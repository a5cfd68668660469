import { z } from "zod";

/** What the engine measures of a change, for a protocol's conditions. */
export const FACT_NAMES = [
  "files_modified",
  "lines_added",
  "lines_removed",
  "todo_count",
  "tests_passed",
  "tests_failed",
  "coverage",
  "tokens_used",
] as const;
export type FactName = (typeof FACT_NAMES)[number];

/** `condition` is CEL over the facts. */
export const Constraint = z.object({
  name: z.string(),
  condition: z.string(),
  severity: z.enum(["soft", "hard"]),
  message: z.string().optional(),
});
export type Constraint = z.infer<typeof Constraint>;

export const Trigger = z.object({
  on: z.enum(["file_conflict", "test_failure", "timeout"]),
  action: z.enum(["escalate", "retry", "notify", "abort"]),
  /** For `timeout`: how long one visit of an agent may last. */
  seconds: z.number().optional(),
  /** For `retry`: how often it may fire for one unit, or for a single task. */
  times: z.number(),
});
export type Trigger = z.infer<typeof Trigger>;

/** Rules of work, with all that they inherit, as they are frozen into a run. */
export const Protocol = z.object({
  name: z.string(),
  version: z.string(),
  constraints: z.array(Constraint),
  triggers: z.array(Trigger),
});
export type Protocol = z.infer<typeof Protocol>;

export const Violation = z.object({
  protocol: z.string(),
  constraint: z.string(),
  severity: Constraint.shape.severity,
  /** A plain sentence with the condition and what was measured. */
  message: z.string(),
});
export type Violation = z.infer<typeof Violation>;

export const Firing = z.object({
  protocol: z.string(),
  /** The trigger's place in its protocol. */
  index: z.number(),
  ...Trigger.pick({ on: true, action: true }).shape,
});
export type Firing = z.infer<typeof Firing>;

const CAUSES: Record<Trigger["on"], string> = {
  file_conflict: "Two units have changed the same thing",
  test_failure: "A check has failed",
  timeout: "An agent has run out of time",
};
const DEEDS: Record<Trigger["action"], string> = {
  escalate: "escalates",
  retry: "has it tried again",
  notify: "tells you",
  abort: "stops the task",
};

export function firingSentence({ protocol, on, action }: Firing): string {
  return `${CAUSES[on]}, so the protocol ${protocol} ${DEEDS[action]}.`;
}
