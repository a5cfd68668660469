import type { z } from "zod";
import { shortened } from "./wording.ts";

/** Faults in a request, which the doors map to HTTP statuses and exit codes. */
export type RequestProblemCode =
  "invalid_input" | "unauthorized" | "forbidden" | "not_found" | "conflict" | "too_large" | "too_many" | "unavailable";

/** Faults that end a task. They are the `code` of its `error`. */
const TASK_PROBLEM_CODES = [
  "budget_exceeded",
  "proof_failed",
  "stuck",
  "delivery_failed",
  "sandbox_unavailable",
  "disk_full",
  "provider_error",
  "executor_failed",
  "setup_failed",
  "repository_error",
  "dependency_failed",
  "hook_abort",
  "hook_error",
  "protocol_abort",
  "execution_error",
] as const;
export type TaskProblemCode = (typeof TASK_PROBLEM_CODES)[number];

export function isTaskProblemCode(code: string): code is TaskProblemCode {
  return TASK_PROBLEM_CODES.some((known) => known === code);
}

export type ProblemCode = RequestProblemCode | TaskProblemCode;

export interface Issue {
  path: string;
  message: string;
}

/** An expected fault. Its message is for a person, and names the cause and the fix. */
export class Problem extends Error {
  override readonly name = "Problem";

  constructor(
    readonly code: ProblemCode,
    message: string,
    readonly issues?: Issue[],
  ) {
    super(message);
  }
}

/** Next gives each route its own copy of this module, so `instanceof Problem` would fail there. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && error.name === "Problem";
}

/** The database or Redis is away. That is no fault of a task's, and passes. */
export function isOutage(error: unknown): boolean {
  return isProblem(error) && error.code === "unavailable";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Of a value that fits no branch of a union, Zod says only "Invalid input". The nearest branch says what is wrong. */
function explain(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const [nearest] = issue.errors
    .filter((branch) => !branch.some(({ code, path }) => code === "invalid_type" && path.length === 0))
    .sort((a, b) => a.length - b.length);
  return nearest?.flatMap((inner) => explain({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

const MAX_ISSUES = 1000;
const MAX_DESCRIBED_ISSUES = 20;
/** A path or a message may quote a key of any length. */
const MAX_PATH_CHARACTERS = 200;
const MAX_ISSUE_CHARACTERS = 1000;

export function issuesOf(error: z.ZodError): Issue[] {
  return error.issues
    .flatMap(explain)
    .slice(0, MAX_ISSUES)
    .map(({ path, message }) => ({
      path: shortened(path.join("."), MAX_PATH_CHARACTERS),
      message: shortened(message, MAX_ISSUE_CHARACTERS),
    }));
}

export function describeIssues(issues: Issue[]): string {
  const first = issues
    .slice(0, MAX_DESCRIBED_ISSUES)
    .map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return [...first, ...(issues.length > first.length ? ["and more"] : [])].join("; ");
}

/** Parses a value at a boundary, or throws `invalid_input` that names `subject` and each bad field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = issuesOf(parsed.error);
  throw new Problem("invalid_input", `${subject} is not valid. ${describeIssues(issues)}`, issues);
}
