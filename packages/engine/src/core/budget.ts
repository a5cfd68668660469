import type { PlanSubmission, Rates, Usage } from "../protocol/index.ts";
import {
  type Conversation,
  currentAgent,
  currentConversation,
  currentModel,
  type RunState,
  type Visit,
} from "./state.ts";
import { inputTokens, outputRoom } from "./window.ts";

/** A reply with less room than this could not finish a tool call, so it is not worth asking for. */
const LEAST_USEFUL_REPLY = 200;
const WRAP_UP_SHARE = 0.7;
/** No single reply may take an agent past this share of its limit before it has been told to wrap up. */
const UNWARNED_SHARE = 0.85;
/** Providers keep a cached prompt for five minutes. */
const CACHE_LIFE_MS = 4 * 60_000;

/** About what providers count for an image at the largest size that they take unscaled. */
export const IMAGE_TOKENS = 1600;

export function totalTokens({ input, cacheRead, cacheWrite, output }: Usage): number {
  return input + cacheRead + cacheWrite + output;
}

/** Errs high: code runs at three to four characters a token, and other scripts and control characters at about one. */
export function estimateTokens(text: string): number {
  const unusual = text.replace(/[ -~\t\n\r]+/g, "").length;
  return Math.ceil((text.length - unusual) / 3) + unusual;
}

export function visitLimit(state: RunState): number {
  const agent = currentAgent(state);
  return state.options.agent_limits[agent.name] ?? agent.output_tokens;
}

export function shouldWrapUp(state: RunState, visit: Visit): boolean {
  const limit = visitLimit(state);
  const warnAt = Math.min(limit * WRAP_UP_SHARE, limit * UNWARNED_SHARE - LEAST_USEFUL_REPLY);
  return !visit.toldToWrapUp && visit.writtenTokens >= warnAt;
}

function estimateInputCost(conversation: Conversation, rates: Rates, now: number): number {
  const uncached = Math.max(rates.input, rates.cacheWrite);
  const isCached = conversation.cachedAt !== null && now - conversation.cachedAt < CACHE_LIFE_MS;
  return conversation.countedTokens * (isCached ? rates.cacheRead : uncached) + conversation.addedTokens * uncached;
}

interface Limit {
  /** The output tokens that the limit leaves for the next reply. */
  room: number;
  message: string;
}

function taskLimits(state: RunState, conversation: Conversation): Limit[] {
  const { budget_limit, max_cost } = state.options;
  const { rates } = currentModel(state);
  const limits: Limit[] = [];
  if (budget_limit !== undefined) {
    const used = totalTokens(state.usage);
    const input = inputTokens(conversation);
    limits.push({
      room: budget_limit - used - input,
      message: `The task has used ${used} of its ${budget_limit} tokens, and the next model call needs about ${input + LEAST_USEFUL_REPLY}. Resume it with a higher budget_limit.`,
    });
  }
  if (max_cost !== undefined && rates && rates.output > 0) {
    const spent = state.cost ?? 0;
    limits.push({
      room: (max_cost - spent - estimateInputCost(conversation, rates, state.updatedAt)) / rates.output,
      message: `The task has spent $${spent.toFixed(4)} of its $${max_cost}, and the next model call would pass that. Resume it with a higher max_cost.`,
    });
  }
  return limits;
}

function agentLimit(state: RunState, visit: Visit): Limit {
  const limit = visitLimit(state);
  return {
    room: limit * (visit.toldToWrapUp ? 1 : UNWARNED_SHARE) - visit.writtenTokens,
    message: `The ${currentAgent(state).name} wrote ${visit.writtenTokens} of the ${limit} tokens that it may write in one visit, and has not finished. Resume the task to give it as many again.`,
  };
}

/** How long an answer the task's limits leave room for, to a request that is no part of the conversation. */
export function roomBeside(state: RunState, addedTokens: number): number {
  const limits = taskLimits(state, { ...currentConversation(state), countedTokens: 0, addedTokens });
  return Math.floor(Math.min(...limits.map(({ room }) => room)));
}

/** How long the next reply may be, or why there can't be one. */
export function allowance(state: RunState, visit: Visit): { maxOutputTokens: number } | { exceeded: string } {
  const limits = [...taskLimits(state, currentConversation(state)), agentLimit(state, visit)];
  const exceeded = limits.find(({ room }) => room < LEAST_USEFUL_REPLY);
  if (exceeded) return { exceeded: exceeded.message };
  return { maxOutputTokens: Math.floor(Math.min(outputRoom(state), ...limits.map(({ room }) => room))) };
}

/** A rough guess at the rest of the task, from the plan's length and what the planner had to read. */
export function estimatePlanCost(plan: PlanSubmission, contextTokens: number, rates: Rates | null): number | null {
  if (!rates) return null;
  const laterAgents = 3;
  const turns = 4 * plan.steps.length + 10;
  const uncached = Math.max(rates.input, rates.cacheWrite);
  const perTurn = contextTokens * rates.cacheRead + 1500 * uncached + 600 * rates.output;
  return laterAgents * contextTokens * uncached + turns * perTurn;
}
