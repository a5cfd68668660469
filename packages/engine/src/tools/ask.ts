import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import { success } from "./results.ts";

export function ask({ question }: ToolInput<"ask">, { answer, note }: ToolContext): ToolOutcome {
  if (!answer) return { wait: { kind: "question", question } };
  return success(answer.text.trim() ? note("tool_answered", { text: answer.text }) : note("tool_unanswered"));
}
