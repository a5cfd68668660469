import { stripVTControlCharacters } from "node:util";
import { type Call, currentAgent, currentConversation, type RunState, required } from "../../core/state.ts";
import { runsOnly } from "../../policy/index.ts";
import type { ToolContext, ToolOutcome } from "../../ports/tools.ts";
import type { Snapshot } from "../../ports/workspace.ts";
import { Problem } from "../../protocol/index.ts";
import { runTool } from "../../tools/index.ts";
import { collidesWith } from "../../workspace/index.ts";
import type { Bench } from "../bench.ts";
import { checkpointEvents } from "../checkpoint-events.ts";
import type { EffectContext } from "../effect-context.ts";
import { callMcpTool } from "./mcp.ts";
import { resultCharacters, shownResult } from "./shown-result.ts";
import { useSkill } from "./skills.ts";

const SETUP_OUTPUT_CHARACTERS = 2000;
const LEFT_OUT_PATHS_SHOWN = 20;
const NO_CHANGE: Snapshot = { updates: [], leftOut: [] };

/** Readies a workspace for its first command, and gives what the agent should know about it. */
async function readyForCommands(bench: Bench, { state, parts, record, signal }: EffectContext): Promise<string[]> {
  if (bench.ranCommands) return [];
  bench.ranCommands = true;
  const remarks = currentConversation(state).ranCommands ? [parts.note("workspace_rebuilt")] : [];
  const setup = await bench.workspace.setUp({ signal, watch: record.watch("setup") });
  if (!setup || setup.exitCode === 0) return remarks;
  const output = stripVTControlCharacters(setup.head + setup.tail).slice(-SETUP_OUTPUT_CHARACTERS);
  return [...remarks, parts.note("setup_failed", { command: state.prepared?.settings.setup, output })];
}

async function toolContext(call: Call, context: EffectContext, remarks: string[]): Promise<ToolContext> {
  const { state, parts, resources, record, signal } = context;
  const agent = currentAgent(state);
  const project = await resources.project(state);
  return {
    offered: [...agent.tools, agent.submit],
    useSkill: (input, tool) => useSkill(input, tool, context),
    resultCharacters: resultCharacters(state),
    sandbox: async () => (await resources.bench(state)).workspace.sandbox,
    beforeCommand: async () => void remarks.push(...(await readyForCommands(await resources.bench(state), context))),
    watch: record.watch("agent"),
    isDenied: (path) => project.isDenied(path),
    lastSeen: (path) => currentConversation(state).seen.get(path),
    limits: parts.limits,
    changeBytesWithout: (path) =>
      [...state.files.values()].reduce((sum, file) => sum + (file.path === path ? 0 : file.size), 0),
    baseBranch: project.base.branch,
    onGuard: state.options.on_guard,
    answer: call.answer,
    note: parts.note,
    signal,
  };
}

async function snapshotAfter(
  { touched }: Extract<ToolOutcome, { result: unknown }>,
  { state, resources }: EffectContext,
  isTypedBeside: boolean,
): Promise<Snapshot> {
  // What an agent without the editing tools does in a shell is scratch work, and is undone at the next visit.
  const mayChangeFiles = currentAgent(state).tools.some((tool) => tool === "edit" || tool === "write");
  if (!touched) return NO_CHANGE;
  const bench = await resources.bench(state);
  if (!mayChangeFiles) return bench.passOverScratch().then(() => NO_CHANGE);
  if ("path" in touched) return bench.snapshot({ written: touched.path });
  const { checks } = required(state.prepared, "project").settings;
  return bench.snapshot({ newFilesAreGenerated: !isTypedBeside && (await runsOnly(touched.command, checks)) });
}

/**
 * The files that the person has edited without this call's knowing, where theirs is the version that stands. `edit`
 * and `write` look at a file before they change it, so only a shell command is blind to an edit from before it began.
 * Where the person has typed in a shell meanwhile, a file that they had changed there may hold their next save.
 */
function contestedPaths(
  call: Call,
  { began, now, isTypedBeside }: { began: RunState; now: RunState; isTypedBeside: boolean },
): string[] {
  const known = call.name === "bash" ? currentConversation(began).editsHeard : began.edits.length;
  return now.edits.slice(known).flatMap(({ way, paths }) => (isTypedBeside && way === "terminal" ? [] : paths));
}

/** Runs the next tool call. Its result and the checkpoint after it are recorded together. */
export async function runCall(context: EffectContext): Promise<void> {
  const { state, parts, record } = context;
  const call = required(state.visit?.calls[0], "open tool call");
  const remarks: string[] = [];
  const startedAt = Date.now();
  const outcome =
    (await callMcpTool(call, context)) ?? (await runTool(call, await toolContext(call, context, remarks)));
  if ("abort" in outcome) throw new Problem("hook_abort", outcome.abort);
  if ("wait" in outcome) return record.commit({ type: "wait_opened", wait: outcome.wait });

  const isCommand = outcome.touched && "command" in outcome.touched;
  const isTypedBeside = Boolean(isCommand) && (await context.resources.benchAsItIs(state)).typedAt >= startedAt;
  const { updates, leftOut } = await snapshotAfter(outcome, context, isTypedBeside);
  if (leftOut.length > 0) {
    const files = leftOut.slice(0, LEFT_OUT_PATHS_SHOWN);
    remarks.push(parts.note("left_out", { files, more: leftOut.length - files.length }));
  }
  const touched = [...updates.map(({ path }) => path), ...(outcome.result.seen ? [outcome.result.seen.path] : [])];
  const shown = await shownResult(outcome, touched, context);
  return record.commitFor((now) => {
    const isContested = collidesWith(contestedPaths(call, { began: state, now, isTypedBeside }));
    const kept = updates.filter(({ path }) => !isContested(path));
    const paths = updates.map(({ path }) => path).filter(isContested);
    const overruled = paths.length > 0 ? [parts.note("overruled", { paths })] : [];
    const text = [shown.text, ...remarks, ...overruled].join("\n\n");
    const result = { ...outcome.result, text, ...(paths.length > 0 && { isError: true, seen: undefined }) };
    return [
      ...checkpointEvents(now.files, kept),
      { type: "tool_ended", result, submission: outcome.submission },
      ...shown.events,
    ];
  });
}

export function reportStopped({ state, parts, record }: EffectContext): Promise<void> {
  const text = parts.note(state.visit?.calls[0]?.phase === "dropped" ? "dropped" : "interrupted");
  return record.commit({ type: "tool_ended", result: { text, isError: true } });
}
