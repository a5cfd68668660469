import { stripVTControlCharacters } from "node:util";
import { unmetByReport } from "../../autopilot/report-facts.ts";
import { delegate } from "../../builder/delegate.ts";
import { submitSections } from "../../builder/submit.ts";
import { handOffEvents } from "../../core/loop/moves.ts";
import { type Call, currentAgent, currentConversation } from "../../core/state.ts";
import { keeperOf } from "../../core/swarm/ownership.ts";
import { redactText } from "../../keys/redaction.ts";
import type { ToolContext } from "../../ports/tools.ts";
import { faultsOfPlan } from "../../swarm/plan-review.ts";
import { useUnitTool } from "../../swarm/tools.ts";
import { builtInTools } from "../../tools/index.ts";
import type { Bench } from "../bench.ts";
import type { EffectContext } from "../effect-context.ts";
import { desktopCall } from "./desktop.ts";
import { resultCharacters } from "./shown-result.ts";
import { useSkill } from "./skills.ts";

const SETUP_OUTPUT_CHARACTERS = 2000;

/** Readies a workspace for its first command, and gives what the agent should know about it. */
export async function readyForCommands(
  bench: Bench,
  { state, parts, record, signal }: EffectContext,
): Promise<string[]> {
  const hasCrashed = bench.hasCrashedSinceAsked();
  if (bench.ranCommands) return hasCrashed ? [parts.note("sandbox_restarted")] : [];
  bench.ranCommands = true;
  const remarks = currentConversation(state).ranCommands ? [parts.note("workspace_rebuilt")] : [];
  const setup = await bench.workspace.setUp({ signal, watch: record.watch("setup") });
  if (!setup || setup.exitCode === 0) return remarks;
  const output = stripVTControlCharacters(setup.head + setup.tail).slice(-SETUP_OUTPUT_CHARACTERS);
  return [...remarks, parts.note("setup_failed", { command: state.prepared?.settings.setup, output })];
}

/** `remarks` gathers what the agent should be told after the result. */
export async function toolContext(call: Call, context: EffectContext, remarks: string[]): Promise<ToolContext> {
  const { state, parts, resources, record, signal } = context;
  const agent = currentAgent(state);
  const project = await resources.project(state);
  return {
    offered: builtInTools(agent, (name) => currentConversation(state).tools.some((offer) => offer.name === name)),
    team: agent.member && { member: agent.member, handOff: (tool, input) => handOffEvents(state, tool, input) },
    useSkill: (input, tool) => useSkill(input, tool, context),
    isSwarm: Boolean(state.workflow.lane),
    useUnitTool: (unitCall, tool) => useUnitTool(unitCall, state, tool),
    keeperOf: (path) => keeperOf(state, path),
    faultsOf: (plan) => faultsOfPlan(state, plan),
    unmetBy: (report) => unmetByReport(state, report, project.blobs),
    delegate: (input, tool) => delegate(input, tool, context),
    submitSections: (text, tool) => submitSections(text, tool, { state, blobs: project.blobs }),
    useDesktop: (desktop, tool) => desktopCall(desktop, tool, context),
    web: parts.web,
    keep: async (text) => project.blobs.put(Buffer.from(redactText(text, await parts.keychain.keysOf(state)))),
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
