import { z } from "zod";
import type { ToolOutcome } from "../ports/tools.ts";
import type { FileUpdate } from "../ports/workspace.ts";
import { type HookReport, PlanSubmission, storable } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import type { Step } from "./before-call.ts";
import type { Place } from "./places.ts";
import { isAborted, runHooks } from "./run-hooks.ts";

type Ended = Extract<ToolOutcome, { result: unknown }>;

const Output = z.string().transform(storable);

/** The hooks that follow a tool call, point by point until one aborts. */
export async function afterCall(
  { step, outcome, updates, place }: { step: Step; outcome: Ended; updates: FileUpdate[]; place: Place },
  context: EffectContext,
): Promise<{ outcome: Ended; reports: HookReport[] }> {
  const { agent, tool } = step.data;
  const { isError } = outcome.result;
  let { submission } = outcome;
  let output = outcome.result.text;
  const reports: HookReport[] = [];

  if (updates.length > 0) {
    const paths = updates.flatMap(({ path, after }) => (after ? path : []));
    const deleted = updates.flatMap(({ path, after }) => (after ? [] : path));
    const passage = await runHooks({ point: "file:modified", data: { agent, tool, paths, deleted }, place }, context);
    reports.push(...passage.reports);
  }
  for (const point of isError ? (["step:error", "step:after"] as const) : (["step:after"] as const)) {
    if (isAborted(reports)) break;
    const data = { kind: "tool", ...step.data, output, isError };
    const passage = await runHooks({ point, data, changeable: { output: Output }, place }, context);
    output = passage.data.output;
    reports.push(...passage.reports);
  }
  if (submission?.tool === "submit_plan" && !isAborted(reports)) {
    const data = { plan: submission.input };
    const passage = await runHooks({ point: "task:planned", data, changeable: { plan: PlanSubmission } }, context);
    submission = { ...submission, input: passage.data.plan };
    reports.push(...passage.reports);
  }
  return { outcome: { ...outcome, result: { ...outcome.result, text: output }, submission }, reports };
}
