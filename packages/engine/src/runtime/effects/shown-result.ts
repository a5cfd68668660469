import { loadRules } from "../../context/rules/index.ts";
import { keepEnds } from "../../context/shorten.ts";
import { estimateTokens } from "../../core/budget.ts";
import { currentConversation, type RunState } from "../../core/state.ts";
import { resultRoom } from "../../core/window.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import type { ContextItem, EventBody } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";
import { unmetFaults } from "./faults.ts";

/** Under the estimate's three, so that a page of code and its closing note need no further cut. */
const CHARACTERS_PER_TOKEN = 2.8;

export function resultCharacters(state: RunState): number {
  return resultRoom(state) * CHARACTERS_PER_TOKEN;
}

/** A tool's result cut to the model's window, with the rules for the paths that it is the first to touch. */
export async function shownResult(
  { result, loaded = [] }: Extract<ToolOutcome, { result: unknown }>,
  touched: string[],
  { state, parts, resources }: EffectContext,
): Promise<{ text: string; events: EventBody[] }> {
  const fitted = (text: string, tokens: number): string => {
    const kept = keepEnds(text, tokens);
    return kept.cutBytes === 0 ? text : parts.note("tool_cut_middle", kept);
  };
  const found = touched.length > 0 ? await loadRules(await resources.project(state), touched) : null;
  const unseen = found?.rules.filter(({ path }) => !currentConversation(state).rules.has(path)) ?? [];
  const rules = unseen.map((rule) => ({ ...rule, shown: fitted(rule.text, resultRoom(state) / unseen.length) }));
  const items = [
    ...loaded,
    ...rules.map(
      ({ path, text, shown }): ContextItem => ({
        kind: "rule",
        name: path,
        tokens: estimateTokens(shown),
        cut: shown !== text,
      }),
    ),
  ];
  const faults = unmetFaults(state, found?.faults ?? []);
  return {
    text: [fitted(result.text, resultRoom(state)), ...(rules.length > 0 ? [parts.note("rules", { rules })] : [])].join(
      "\n\n",
    ),
    events: items.length + faults.length > 0 ? [{ type: "context_loaded", items, faults }] : [],
  };
}
