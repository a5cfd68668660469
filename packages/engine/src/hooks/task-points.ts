import { z } from "zod";
import { taskError } from "../core/failure.ts";
import type { HookMoment } from "../core/hooks.ts";
import { type RunState, required } from "../core/state.ts";
import {
  type EventBody,
  type HookChange,
  hookSentence,
  MAX_TEXT_CHARACTERS,
  PlanSubmission,
  type TaskError,
} from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { memoryHook } from "./builtin.ts";
import { isAborted, type Passage, reportEvents, runHooks } from "./run-hooks.ts";

type PassingPoint = Exclude<HookMoment["point"], "task:error">;

const Text = z.string().trim().min(1).max(MAX_TEXT_CHARACTERS);

function changedFiles({ files }: RunState): { path: string; additions: number; deletions: number }[] {
  return [...files.values()].map(({ path, additions, deletions }) => ({ path, additions, deletions }));
}

function hooksAt(point: PassingPoint, context: EffectContext): Promise<Passage<HookChange>> {
  const { state } = context;
  switch (point) {
    case "task:received":
      return runHooks({ point, data: { task: state.options.task }, changeable: { task: Text } }, context);
    case "task:approved": {
      const { summary, steps, risks } = required(state.plan, "plan");
      const data = { plan: { summary, steps, risks } };
      return runHooks({ point, data, changeable: { plan: PlanSubmission } }, context);
    }
    case "test:complete": {
      const { verdict, allPassed, checks, findings } = required(state.proof, "proof");
      const data: HookChange & Record<string, unknown> = { verdict, allPassed, checks, findings };
      return runHooks({ point, data: { ...data, filesChanged: changedFiles(state) } }, context);
    }
    case "task:complete": {
      const data = {
        summary: state.work?.summary ?? "",
        verdict: state.proof?.verdict ?? null,
        filesChanged: changedFiles(state),
        branch: state.branch,
        pullRequestUrl: state.pullRequest?.url ?? null,
        cost: state.cost,
      };
      return runHooks({ point, data, changeable: { summary: Text }, builtin: memoryHook(context) }, context);
    }
  }
}

async function passingEvents(point: PassingPoint, context: EffectContext): Promise<EventBody[]> {
  const { changes, reports } = await hooksAt(point, context);
  if (isAborted(reports)) return reportEvents(reports);
  const events: EventBody[] = [...reportEvents(reports), { type: "hooks_passed", point, change: changes }];
  return point === "task:complete" ? [...events, { type: "run_completed" }] : events;
}

async function failingEvents(error: TaskError, context: EffectContext): Promise<EventBody[]> {
  const { data, reports } = await runHooks(
    { point: "task:error", data: error, changeable: { message: Text } },
    context,
  );
  const abort = reports.find(({ outcome }) => outcome === "aborted");
  const ending = abort ? taskError("hook_abort", `${hookSentence(abort)}\n${data.message}`) : data;
  return [...reportEvents(reports), { type: "run_failed", error: ending }];
}

/** The effect for the points between a run's steps. At an ending, it appends that ending too. */
export async function runTaskHooks(moment: HookMoment, context: EffectContext): Promise<void> {
  const events =
    moment.point === "task:error" ? failingEvents(moment.error, context) : passingEvents(moment.point, context);
  await context.record.commit(...(await events));
}
