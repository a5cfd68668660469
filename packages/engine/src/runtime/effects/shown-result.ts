import { loadRules } from "../../context/rules/index.ts";
import { withinTokens } from "../../context/shorten.ts";
import { itemsOf, shownRules } from "../../context/shown-files.ts";
import { currentConversation, type RunState } from "../../core/state.ts";
import { resultRoom } from "../../core/window.ts";
import type { ToolOutcome } from "../../ports/tools.ts";
import type { EventBody } from "../../protocol/index.ts";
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
  const found = touched.length > 0 ? await loadRules(await resources.project(state), touched) : null;
  const unseen = found?.rules.filter(({ path }) => !currentConversation(state).rules.has(path)) ?? [];
  const rules = shownRules(unseen, resultRoom(state), parts.note);
  const items = [...loaded, ...itemsOf("rule", rules)];
  const faults = unmetFaults(state, found?.faults ?? []);
  const text = withinTokens(result.text, resultRoom(state), parts.note);
  return {
    text: rules.length > 0 ? `${text}\n\n${parts.note("rules", { rules })}` : text,
    events: items.length + faults.length > 0 ? [{ type: "context_loaded", items, faults }] : [],
  };
}
