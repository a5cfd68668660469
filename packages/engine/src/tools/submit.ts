import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { PlanSubmission, Report, Submission } from "../protocol/index.ts";
import { failure, success } from "./results.ts";

export function submit(submission: Submission, context: ToolContext): ToolOutcome {
  return { ...success(context.note("tool_submitted")), submission };
}

export async function submitReport(report: Report, context: ToolContext): Promise<ToolOutcome> {
  const faults = await context.unmetBy(report);
  return faults.length > 0 ? failure(context, "report_faults", { faults }) : submit(report, context);
}

export async function submitPlan(input: PlanSubmission, context: ToolContext): Promise<ToolOutcome> {
  const faults = await context.faultsOf(input);
  if (faults.length > 0) return failure(context, "tool_plan_faults", { faults });
  return submit({ tool: "submit_plan", input }, context);
}
