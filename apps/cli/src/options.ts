import { text } from "node:stream/consumers";
import { describeIssues, issuesOf, Problem, parseInput, TaskOptions, Text } from "@proofloop/engine/protocol";
import { z } from "zod";

/** Reads a command's options, or throws `invalid_input` that names each bad one as it was typed. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const flagOf = (path: string): string => `--${path.replace(/\..*/, "").replace(/[A-Z]/g, "-$&").toLowerCase()}`;
  const issues = issuesOf(parsed.error).map(({ path, message }) => ({ path: flagOf(path), message }));
  throw new Problem("invalid_input", `An option is not valid. ${describeIssues(issues)}`);
}

/** An argument that is free text. A lone `-` stands for standard input. */
export async function readText(argument: string, subject: string): Promise<string> {
  return parseInput(Text, argument === "-" ? await text(process.stdin) : argument, subject);
}

export const FollowOptions = z.object({ json: z.boolean().optional(), detach: z.boolean().optional() });
export type FollowOptions = z.infer<typeof FollowOptions>;

export const TermOptions = z.object({
  model: TaskOptions.shape.model,
  setup: TaskOptions.shape.setup,
  check: TaskOptions.shape.checks,
  budget: z.coerce.number({ error: "must be a whole number above 0, such as 500000" }).int().positive().optional(),
  maxCost: z.coerce.number({ error: "must be a number above 0, such as 2.50" }).positive().optional(),
});

/** The same under the API's names. */
export function termsOf({
  model,
  setup,
  check,
  budget,
  maxCost,
}: z.infer<typeof TermOptions>): Pick<TaskOptions, "model" | "setup" | "checks" | "budget_limit" | "max_cost"> {
  return { model, setup, checks: check, budget_limit: budget, max_cost: maxCost };
}
