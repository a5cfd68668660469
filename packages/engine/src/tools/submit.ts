import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { Submission } from "../protocol/index.ts";
import { success } from "./results.ts";

export function submit(submission: Submission, context: ToolContext): ToolOutcome {
  return { ...success(context.note("tool_submitted")), submission };
}
