import { currentAgent, required } from "../../core/state.ts";
import { useDesktop } from "../../desktop/tools.ts";
import type { DesktopCall, ToolContext, ToolOutcome } from "../../ports/tools.ts";
import { isDesktopTool } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";

export async function mayUseDesktop({ state, parts, signal }: EffectContext): Promise<boolean> {
  if (!currentAgent(state).tools.some(isDesktopTool)) return false;
  const { sandbox, settings } = required(state.prepared, "project");
  return (await parts.sandboxes.desktopObstacle(sandbox, { image: settings.image, signal })) === null;
}

export async function desktopCall(
  call: DesktopCall,
  tool: ToolContext,
  { state, resources }: EffectContext,
): Promise<ToolOutcome> {
  await tool.beforeCommand();
  const [{ desktop }, { blobs }] = await Promise.all([resources.bench(state), resources.project(state)]);
  return useDesktop(call, { ...tool, desktop, blobs });
}
