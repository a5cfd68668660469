import { withinTokens } from "../../context/shorten.ts";
import { type Call, currentConversation, type RunState } from "../../core/state.ts";
import { resultRoom } from "../../core/window.ts";
import { parseObject } from "../../models/json.ts";
import type { ToolContext, ToolOutcome } from "../../ports/tools.ts";
import { startOf, type ToolResult, toolInputs } from "../../protocol/index.ts";
import { ANY_FILE } from "../../tools/results.ts";
import type { EffectContext } from "../effect-context.ts";

/** The agent has the whole result. The log's copy is for people, and for a program that takes over. */
const RESULT_TOKENS = 4000;
const NAME_CHARACTERS = 100;

export function ownToolName(state: RunState, name: string): string {
  return `${currentConversation(state).executor}:${startOf(name, NAME_CHARACTERS)}`;
}

/**
 * A call that an outside agent carries out itself, or has already. Null for one that is the engine's to run, as is a
 * command that a hook has changed, or whose agent has gone while it waited for a person.
 */
export async function executorCall(call: Call, tool: ToolContext, context: EffectContext): Promise<ToolOutcome | null> {
  const { state, parts, resources, signal } = context;
  if (!currentConversation(state).executor) return null;
  const { session } = resources.desk;
  const open = session?.open;
  if (!open) {
    const isOwn = call.name.startsWith(ownToolName(state, ""));
    return isOwn ? { result: { text: parts.note("executor_interrupted"), isError: true } } : null;
  }
  const logged = ({ text, isError }: ToolResult): ToolResult => {
    open.known = withinTokens(text, Math.min(RESULT_TOKENS, resultRoom(state) / 2), parts.note);
    return { text: open.known, isError };
  };

  const { move } = open;
  if (move.kind === "report") return { result: logged(move.result), ...(!move.onlyLooks && { touched: ANY_FILE }) };
  if (move.kind === "tool" || !tool.offered.includes("bash")) return null;
  const { command } = move;
  // The guard passes over a call whose input is not valid.
  if (toolInputs.bash.safeParse(parseObject(call.arguments)).data?.command !== command) return null;
  const watcher = await tool.watch(command);
  const report = await session.run(move, signal);
  const result = logged(report?.result ?? { text: parts.note("executor_untold_result"), isError: false });
  watcher.output(result.text);
  await watcher.end(report?.exitCode ?? null);
  return { result, touched: { command } };
}
