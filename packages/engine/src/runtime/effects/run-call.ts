import { type Call, required } from "../../core/state.ts";
import { afterCall } from "../../hooks/after-call.ts";
import { beforeCall, stepOf } from "../../hooks/before-call.ts";
import { isAborted, reportEvents } from "../../hooks/run-hooks.ts";
import { MCP_PREFIX } from "../../mcp/names.ts";
import type { Note } from "../../ports/notes.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import { type EventBody, type HookReport, Problem } from "../../protocol/index.ts";
import { runTool } from "../../tools/index.ts";
import type { EffectContext } from "../effect-context.ts";
import { CallChanges } from "./call-changes.ts";
import { executorCall } from "./executor-call.ts";
import { callMcpTool } from "./mcp.ts";
import { shownResult } from "./shown-result.ts";
import { toolContext } from "./tool-context.ts";

const LEFT_OUT_PATHS_SHOWN = 20;
const INPUT_CHARACTERS_SHOWN = 500;
const REPORTS_SHOWN = 3;

interface Ending {
  outcome: ToolOutcome;
  changes: CallChanges;
  reports: HookReport[];
  remarks: string[];
}

/** The agent must know where the call or its files are not as it wrote them, and what a linter has found. */
function hookRemarks({ hooks, arguments: input }: Call, reports: HookReport[], note: Note): string[] {
  const told = reports.filter(({ point, source }) => point === "file:modified" && source === "repository");
  return [
    ...(hooks === "changed" ? [note("hook_changed_input", { input: input.slice(0, INPUT_CHARACTERS_SHOWN) })] : []),
    ...told.slice(-REPORTS_SHOWN).map((report) => note("hook_on_files", report)),
  ];
}

/** The result, the checkpoint after it and what its hooks decided are recorded together. */
async function recordEnding({ outcome, changes, reports, remarks }: Ending, context: EffectContext): Promise<void> {
  const { parts, record } = context;
  if ("abort" in outcome) throw new Problem("hook_abort", outcome.abort);
  if ("wait" in outcome) return record.commit(...reportEvents(reports), { type: "wait_opened", wait: outcome.wait });

  const { updates, leftOut } = changes;
  const files = leftOut.slice(0, LEFT_OUT_PATHS_SHOWN);
  const omissions = files.length > 0 ? [parts.note("left_out", { files, more: leftOut.length - files.length })] : [];
  const touched = [...updates.map(({ path }) => path), ...(outcome.result.seen ? [outcome.result.seen.path] : [])];
  const shown = await shownResult(outcome, touched, context);
  return record.commitFor((now) => {
    const { events, overruled, foreign } = changes.eventsOn(now);
    const undone = [
      ...(overruled.length > 0 ? [parts.note("overruled", { paths: overruled })] : []),
      ...(foreign.length > 0 ? [parts.note("not_yours", { files: foreign.slice(0, LEFT_OUT_PATHS_SHOWN) })] : []),
    ];
    const text = [shown.text, ...remarks, ...omissions, ...undone].join("\n\n");
    const result = { ...outcome.result, text, ...(undone.length > 0 && { isError: true, seen: undefined }) };
    const ended: EventBody = { type: "tool_ended", result, submission: outcome.submission };
    return [...events, ended, ...(outcome.events ?? []), ...shown.events, ...reportEvents(reports)];
  });
}

/** Runs the next tool call, between its hooks. */
export async function runCall(context: EffectContext): Promise<void> {
  const { state, parts, record } = context;
  const call = required(state.visit?.calls[0], "open tool call");
  const remarks: string[] = [];
  const changes = new CallChanges(call, context);
  const tool = await toolContext(call, context, remarks);
  const step = stepOf(call, state, tool);

  const before = await beforeCall({ call, step, tool, place: changes }, context);
  const { instead, reports } = before;
  const recordWith = (...events: EventBody[]): Promise<void> =>
    record.commitFor((now) => [...changes.eventsOn(now).events, ...reportEvents(reports), ...events]);
  if (isAborted(reports)) return recordWith();
  const isRefused = reports.some(({ outcome }) => outcome === "refused");
  // What hooks have decided goes into the log first. The call then starts anew from there, with only the guard ahead.
  if (!isRefused && (reports.length > 0 || changes.hasRunHook))
    return recordWith({ type: "hooks_passed", point: "step:before", change: { arguments: before.arguments } });
  if (instead) {
    return recordEnding({ outcome: instead, changes, reports, remarks: hookRemarks(call, [], parts.note) }, context);
  }

  const outcome =
    (await executorCall(call, tool, context)) ?? (await callMcpTool(call, context)) ?? (await runTool(call, tool));
  if (!("result" in outcome)) return recordEnding({ outcome, changes, reports, remarks }, context);
  await changes.addThoseOf(outcome);
  const after = await afterCall({ step, outcome, updates: changes.updates, place: changes }, context);
  remarks.push(...hookRemarks(call, after.reports, parts.note));
  return recordEnding({ ...after, changes, remarks }, context);
}

export function reportStopped({ state, parts, record }: EffectContext): Promise<void> {
  const { name, phase } = required(state.visit?.calls[0], "open tool call");
  // What an MCP server has done outside the workspace is not undone, so the agent must not simply call again.
  const interrupted = name.startsWith(MCP_PREFIX) ? "mcp_interrupted" : "interrupted";
  const text = parts.note(phase === "dropped" ? "dropped" : interrupted);
  return record.commit({ type: "tool_ended", result: { text, isError: true } });
}
