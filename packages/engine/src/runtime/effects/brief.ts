import { briefValues } from "../../context/brief.ts";
import { compileTemplate } from "../../context/templates.ts";
import { currentAgent } from "../../core/state.ts";
import type { EventBody } from "../../protocol/index.ts";
import { offerTools } from "../../tools/index.ts";
import type { EffectContext } from "../effect-context.ts";
import { unmetFaults } from "./faults.ts";
import { withImages } from "./inputs.ts";
import { offerMcpTools } from "./mcp.ts";
import { routeConversation } from "./route.ts";

export async function brief(context: EffectContext): Promise<void> {
  const { state, resources, record } = context;
  const agent = currentAgent(state);
  const { partials } = state.workflow;
  const returning = agent.remembers && state.conversations.has(agent.name);
  const values = await briefValues(state, await resources.project(state), returning);
  const text = compileTemplate(agent.brief, partials)(values).trim();
  if (returning) return record.commit({ type: "input_added", reason: "brief", text });
  const model = await routeConversation(context);
  const mcp = await offerMcpTools(context, 20_000);
  if ("wait" in mcp) return record.commit({ type: "wait_opened", wait: mcp.wait });
  const start: EventBody = {
    type: "conversation_started",
    system: compileTemplate(agent.system, partials)(values),
    tools: [...offerTools([...agent.tools, agent.submit]), ...mcp.offers],
    model,
  };
  await record.commit(
    start,
    { type: "input_added", reason: "brief", text, ...withImages(state.images) },
    { type: "context_loaded", items: [], faults: unmetFaults(state, mcp.faults) },
  );
}
