import { type PlanStep, type PlanSubmission, Risk } from "@proofloop/engine/protocol";
import { z } from "zod";

/** `files` are one to a line. `origin` is the step's place in the planner's plan, and `key` follows it as it moves. */
const StepDraft = z.object({
  key: z.number(),
  origin: z.number().nullable(),
  title: z.string(),
  files: z.string(),
  risk: Risk,
  /** For a swarm: the unit's id, and those of the units that it comes after, between commas. */
  unit: z.object({ id: z.string(), after: z.string() }).optional(),
});
export type StepDraft = z.infer<typeof StepDraft>;

export const PlanDraft = z.object({ waitingId: z.string(), summary: z.string(), steps: z.array(StepDraft) });
export type PlanDraft = z.infer<typeof PlanDraft>;

export function draftOf({ summary, steps }: PlanSubmission, waitingId: string, ofUnits: boolean): PlanDraft {
  return {
    waitingId,
    summary,
    steps: steps.map(({ title, files, risk, id = "", dependsOn = [] }, key) => ({
      key,
      origin: key,
      title,
      files: files.join("\n"),
      risk,
      ...(ofUnits && { unit: { id, after: dependsOn.join(", ") } }),
    })),
  };
}

function itemsOf(text: string, separator: string): string[] {
  return text.split(separator).flatMap((item) => item.trim() || []);
}

/** Nothing waits for a unit that has been removed, or needs what it published. */
function withoutRemoved(steps: PlanStep[], planned: PlanStep[]): PlanStep[] {
  const removed = planned.filter(({ id }) => !steps.some((step) => step.id === id));
  const lost = removed.flatMap(({ publishes = [] }) => publishes.map(({ name }) => name));
  return steps.map((step) => ({
    ...step,
    dependsOn: step.dependsOn?.filter((other) => !removed.some(({ id }) => id === other)),
    needs: step.needs?.filter((name) => !lost.includes(name)),
  }));
}

/** A step keeps every field that the form does not show. */
export function planOf(draft: PlanDraft, planned: PlanSubmission, ofUnits: boolean): PlanSubmission {
  const blank = draft.steps.findIndex(({ title }) => title.trim() === "");
  if (blank >= 0) throw new Error(`Step ${blank + 1} is empty. Say what it does, or remove it.`);
  const steps: PlanStep[] = [];
  for (const { origin, title, files, risk, unit } of draft.steps) {
    const kept = origin === null ? undefined : planned.steps[origin];
    // The person's order outranks the planner's, except among units, which have no order but their dependencies.
    const order = unit
      ? { id: unit.id, dependsOn: itemsOf(unit.after, ",") }
      : { dependsOn: kept?.dependsOn?.filter((other) => steps.some(({ id }) => id === other)) };
    steps.push({ ...kept, ...order, title: title.trim(), files: itemsOf(files, "\n"), risk });
  }
  return {
    summary: draft.summary,
    steps: ofUnits ? withoutRemoved(steps, planned.steps) : steps,
    risks: planned.risks,
    preview: planned.preview,
  };
}
