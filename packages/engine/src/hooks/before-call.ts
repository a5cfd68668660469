import { z } from "zod";
import { type Call, currentAgent, currentConversation, type RunState } from "../core/state.ts";
import { parseObject } from "../models/json.ts";
import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import { type HookReport, toolInputs } from "../protocol/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";
import { parseArguments } from "../tools/arguments.ts";
import { failure } from "../tools/results.ts";
import { guardHook } from "./builtin.ts";
import type { HookData } from "./hook.ts";
import type { Place } from "./places.ts";
import { runHooks } from "./run-hooks.ts";

const AnyInput = z.record(z.string(), z.json());

/** A tool call as its hooks see it. `input` is null for a call that can't run as the model wrote it. */
export interface Step {
  data: { agent: string; tool: string; input: HookData | null };
  schema: z.ZodType;
}

function mcpInput({ name, arguments: json }: Call, state: RunState): HookData | null {
  if (!currentConversation(state).tools.some((offer) => offer.name === name)) return null;
  // Read as the call itself reads it, since one that gets no input here skips its hooks.
  return parseObject(json.trim() || "{}");
}

/** With the model's slips mended, so that hooks judge the input that the tool will get. */
export function stepOf(call: Call, state: RunState, tool: ToolContext): Step {
  const who = { agent: currentAgent(state).name, tool: call.name };
  const name = tool.offered.find((offered) => offered === call.name);
  if (!name) return { data: { ...who, input: mcpInput(call, state) }, schema: AnyInput };
  const parsed = parseArguments(name, call.arguments, tool);
  return { data: { ...who, input: "input" in parsed ? parsed.input : null }, schema: toolInputs[name] };
}

interface Clearance {
  reports: HookReport[];
  /** The call's new arguments. */
  arguments?: string;
  /** What comes of the call in place of running it. */
  instead?: ToolOutcome;
}

export async function beforeCall(
  { call, step, tool, place }: { call: Call; step: Step; tool: ToolContext; place: Place },
  context: EffectContext,
): Promise<Clearance> {
  if (!step.data.input) return { reports: [] };
  // What a person has approved must be what runs, so a call that has waited is not changed again.
  const isRepeat = Boolean(call.hooks ?? call.answer);
  const changeable = { input: step.schema };
  const { changes, reports, instead } = await runHooks(
    { point: "step:before", data: step.data, changeable, builtin: guardHook(tool), isRepeat, place },
    context,
  );
  const refusal = reports.find(({ outcome }) => outcome === "refused");
  return {
    reports,
    arguments: changes.input ? JSON.stringify(changes.input) : undefined,
    instead: refusal ? failure(tool, "hook_refused", refusal) : instead,
  };
}
