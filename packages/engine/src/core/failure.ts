import type { EventBody, TaskProblemCode } from "../protocol/index.ts";

export function failure(code: TaskProblemCode, message: string): EventBody {
  const recoverable = code !== "hook_abort" && code !== "execution_error";
  return { type: "run_failed", error: { code, message, recoverable } };
}
