import { estimateTokens, IMAGE_TOKENS } from "../core/budget.ts";
import { currentAgent, currentConversation, type RunState } from "../core/state.ts";
import type { ContextItem, Image, ToolOffer } from "../protocol/index.ts";
import { briefOf } from "./brief.ts";
import { fit, type Shape } from "./fit.ts";
import { withinTokens } from "./shorten.ts";
import type { BriefSources } from "./shown-material.ts";
import { compileTemplate } from "./templates.ts";
import { transcriptOf } from "./transcript.ts";

/** A little over the room for one tool result, so that one which the agent has not seen yet arrives whole. */
const LATEST_SHARE = 0.22;
const SUMMARY_SHARE = 0.15;
/** The last that is cut of a summary and of the latest results is what the agent needs most. */
const LEAST_HAND_OVER = 1 / 8;

interface FirstPrompt {
  system: string;
  text: string;
  items: ContextItem[];
  tokens: number;
}

interface Frame {
  window: number;
  tools: ToolOffer[];
  images: Image[];
}

/** Where the conversation before left off, with whatever of the person's words the agent's own brief leaves out. */
function handOver(
  state: RunState,
  { note, prints }: BriefSources,
  { values, room }: { values: Record<string, unknown>; room: number },
): string {
  const { entries } = currentConversation(state);
  const latest = entries.slice(
    Math.max(
      1,
      entries.findLastIndex(({ role }) => role === "assistant"),
    ),
  );
  const unprinted = ["task", "plan", "messages"].map((name) => [name, prints(name) ? null : values[name]]);
  return note("hand_over", {
    ...Object.fromEntries(unprinted),
    summary: withinTokens(state.visit?.summary ?? "", room * SUMMARY_SHARE, note),
    latest: latest.length > 0 ? transcriptOf(latest, room * LATEST_SHARE, note) : "",
  });
}

/** What opens a conversation, cut to suit its model's window. */
export function firstPrompt(
  state: RunState,
  sources: BriefSources,
  { window, tools, images }: Frame,
): Promise<FirstPrompt> {
  const agent = currentAgent(state);
  const systemOf = compileTemplate(agent.system, state.workflow.partials);
  const briefText = compileTemplate(agent.brief, state.workflow.partials);
  const item = (kind: ContextItem["kind"], name: string, tokens: number): ContextItem[] =>
    tokens > 0 ? [{ kind, name, tokens, cut: false }] : [];
  const toolTokens = estimateTokens(JSON.stringify(tools));

  return fit(window, async (shape: Shape) => {
    const { values, items } = await briefOf(state, sources, shape);
    const isHandedOver = state.visit?.summary !== null;
    // An agent that was sent back to its work has to know why in its new conversation too.
    const briefs = [values, ...(isHandedOver && agent.remembers ? [{ ...values, returning: true }] : [])];
    const room = window * Math.max(LEAST_HAND_OVER, Math.min(1, shape.share * 8));
    const summary = isHandedOver ? handOver(state, sources, { values, room }) : "";
    const text = [...new Set(briefs.map((each) => briefText(each).trim())), summary].filter(Boolean).join("\n\n");
    const system = systemOf(values);
    const tokens = estimateTokens(system) + toolTokens + estimateTokens(text) + images.length * IMAGE_TOKENS;
    const fixed = [
      ...item("instructions", "Instructions", estimateTokens(system)),
      ...item("tools", "Tools", toolTokens),
    ];
    const loaded = [...items, ...item("summary", "Summary of the work so far", estimateTokens(summary))];
    const rest = [...fixed, ...loaded].reduce((left, each) => left - each.tokens, tokens);
    return { system, text, tokens, items: [...fixed, ...item("task", "Task and brief", rest), ...loaded] };
  });
}
