import type { Call } from "../../core/state.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import type { FileFault, ToolOffer, Wait } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";

/** The MCP tools for a new conversation, within so many tokens, or the consent that has to come first. */
export async function offerMcpTools(
  _context: EffectContext,
  _mostTokens: number,
): Promise<{ offers: ToolOffer[]; faults: FileFault[] } | { wait: Wait }> {
  return { offers: [], faults: [] };
}

/** Null when the call names no MCP tool of this conversation's. */
export async function callMcpTool(_call: Call, _context: EffectContext): Promise<ToolOutcome | null> {
  return null;
}
