import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { ToolInput } from "../protocol/index.ts";
import { failure, success } from "./results.ts";

export function note({ text }: ToolInput<"note">, context: ToolContext): ToolOutcome {
  if (!context.team) return failure(context, "note_outside_loop");
  const change = { kind: "add_memory", agent: context.team.member.name, text } as const;
  return { ...success(context.note("noted")), events: [{ type: "loop_changed", change }] };
}
