import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { BatchRequest, messageOf, Problem, parseInput, TaskOptions } from "@proofloop/engine/protocol";
import { z } from "zod";

const USAGE = `Usage: npm run eval -- TASKS.jsonl --out FOLDER [--model PROVIDER/MODEL] [--workflow NAME] [--max-cost DOLLARS]
  [--budget-limit TOKENS] [--setup COMMAND] [--check COMMAND]... [--concurrency COUNT] [--from URL_OR_FOLDER]`;

const { shape } = TaskOptions;
const number = z.coerce.number({ error: "must be a number" });

const Flags = z.object({
  out: z.string({ error: "is missing. Name a folder for the results" }).min(1),
  from: z
    .string()
    .min(1)
    .refine((from) => !/^https?:\/\/[^/]*@/i.test(from), "must hold no password or token. Use git's credential helper")
    .default("https://github.com"),
  concurrency: number.pipe(BatchRequest.shape.concurrency.unwrap()).optional(),
  model: shape.model,
  workflow: shape.workflow,
  "max-cost": number.pipe(shape.max_cost.unwrap()).optional(),
  "budget-limit": number.pipe(shape.budget_limit.unwrap()).optional(),
  setup: shape.setup,
  check: shape.checks,
});

export interface Options {
  file: string;
  out: string;
  from: string;
  concurrency: number | undefined;
  /** The fields that every task gets. */
  settings: Partial<TaskOptions>;
}

function split(args: string[]): { values: unknown; positionals: string[] } {
  const flags = Object.keys(Flags.shape).map((name) => [name, { type: "string", multiple: name === "check" }]);
  try {
    return parseArgs({ args, allowPositionals: true, options: Object.fromEntries(flags) });
  } catch (error) {
    throw new Problem("invalid_input", `${messageOf(error)}\n${USAGE}`);
  }
}

/** Paths are taken from the folder `here`. */
export function readOptions(args: string[], here: string): Options {
  const { values, positionals } = split(args);
  const [file] = positionals;
  if (!file || positionals.length > 1) throw new Problem("invalid_input", USAGE);
  const flags = parseInput(Flags, values, "An option");
  const { model, workflow, setup, check: checks, "max-cost": max_cost, "budget-limit": budget_limit } = flags;
  return {
    file: resolve(here, file),
    out: resolve(here, flags.out),
    from: /^[^/]+:/.test(flags.from) ? flags.from : resolve(here, flags.from),
    concurrency: flags.concurrency,
    settings: { model, workflow, setup, checks, max_cost, budget_limit },
  };
}
