import { briefValues } from "../../context/brief.ts";
import { compileTemplate } from "../../context/templates.ts";
import { visitLimit } from "../../core/budget.ts";
import { currentAgent, currentConversation, required } from "../../core/state.ts";
import type { EventBody, InputReason } from "../../protocol/index.ts";
import { offerTools } from "../../tools/index.ts";
import type { EffectContext } from "../effect-context.ts";

/** Opens a visit. A conversation's system text and tools are frozen here, because providers sign and cache them. */
export async function brief({ state, resources, record }: EffectContext): Promise<void> {
  const agent = currentAgent(state);
  const { partials } = state.workflow;
  const returning = agent.remembers && state.conversations.has(agent.name);
  const values = await briefValues(state, await resources.project(state), returning);
  const start = (): EventBody => ({
    type: "conversation_started",
    system: compileTemplate(agent.system, partials)(values),
    tools: offerTools([...agent.tools, agent.submit]),
  });
  const text = compileTemplate(agent.brief, partials)(values).trim();
  await record.commit(...(returning ? [] : [start()]), { type: "input_added", reason: "brief", text });
}

export async function tell(
  reason: Exclude<InputReason, "brief">,
  { state, parts, record }: EffectContext,
): Promise<void> {
  const submit_tool = currentAgent(state).submit;
  if (reason === "message") {
    const text = parts.note("message", {
      submit_tool,
      messages: state.messages.slice(currentConversation(state).heard),
    });
    return record.commit({ type: "input_added", reason, text, heard: state.messages.length });
  }
  const tokens_left = visitLimit(state) - required(state.visit, "visit").writtenTokens;
  const text = parts.note(reason, { submit_tool, tokens_left });
  return record.commit({ type: "input_added", reason, text });
}
