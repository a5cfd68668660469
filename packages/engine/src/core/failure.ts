import type { EventBody, TaskError, TaskProblemCode } from "../protocol/index.ts";

export function taskError(code: TaskProblemCode, message: string): TaskError {
  return { code, message, recoverable: code !== "hook_abort" && code !== "execution_error" };
}

export function failure(code: TaskProblemCode, message: string): EventBody {
  return { type: "run_failed", error: taskError(code, message) };
}
