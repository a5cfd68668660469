import type { ModelChoice, PlanSubmission, Rates, Usage } from "../protocol/index.ts";
import {
  type Conversation,
  currentAgent,
  currentConversation,
  currentModel,
  type RunState,
  type Visit,
} from "./state.ts";
import { activeUnits, runOf, swarmOf } from "./swarm/state.ts";
import { crowding, inputTokens, outputRoom } from "./window.ts";

/** A reply with less room than this could not finish a tool call, so it is not worth asking for. */
const LEAST_USEFUL_REPLY = 200;
/** A lane waits for the others' replies rather than ask for a shorter one of its own than this. */
const LEAST_SHARE = 4000;
const TOKENS_FOR_A_START = 10_000;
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
  const { name, output_tokens } = currentAgent(state);
  const { agent_limits } = state.options;
  return (Object.hasOwn(agent_limits, name) ? agent_limits[name] : undefined) ?? output_tokens;
}

export function shouldWrapUp(state: RunState, visit: Visit): boolean {
  const limit = visitLimit(state);
  const warnAt = Math.min(limit * WRAP_UP_SHARE, limit * UNWARNED_SHARE - LEAST_USEFUL_REPLY);
  return !visit.toldToWrapUp && visit.writtenTokens >= warnAt;
}

function uncachedRate({ input, cacheWrite }: Rates): number {
  return Math.max(input, cacheWrite);
}

function estimateInputCost(conversation: Conversation, rates: Rates, now: number): number {
  const uncached = uncachedRate(rates);
  const isCached = conversation.cachedAt !== null && now - conversation.cachedAt < CACHE_LIFE_MS;
  return conversation.countedTokens * (isCached ? rates.cacheRead : uncached) + conversation.addedTokens * uncached;
}

interface Limit {
  /** The output tokens that the limit leaves for the next reply. */
  room: number;
  message: string;
}

/** Its other figures are counted as output tokens too. */
interface TaskLimit extends Limit {
  /** The call's own input, which `room` has left out. */
  input: number;
  /** How much of the room the calls of other lanes may yet take. */
  reserved: number;
}

/** The most that each call of the other lanes, which is under way, can come to. */
function reservations({ lane }: RunState): { input: number; output: number; rates: Rates | null }[] {
  return [...(lane?.run.swarm?.lanes ?? [])].flatMap(([id, other]) => {
    const { visit } = other;
    if (id === lane?.id || other.ended || !visit?.briefed || visit.outcome !== null) return [];
    // A summary is asked for with no event before it.
    if (!visit.request && (other.wait || visit.calls.length > 0 || crowding(other) !== "outgrown")) return [];
    const output = visit.request?.maxOutputTokens ?? 0;
    return { input: inputTokens(currentConversation(other)), output, rates: currentModel(other).rates };
  });
}

function taskLimits(state: RunState, conversation: Conversation): TaskLimit[] {
  const { budget_limit, max_cost } = state.options;
  if (budget_limit === undefined && max_cost === undefined) return [];
  const { usage, cost } = runOf(state);
  const { rates } = currentModel(state);
  const others = reservations(state);
  const limits: TaskLimit[] = [];
  if (budget_limit !== undefined) {
    const used = totalTokens(usage);
    const input = inputTokens(conversation);
    limits.push({
      room: budget_limit - used - input,
      input,
      reserved: others.reduce((sum, call) => sum + call.input + call.output, 0),
      message: `The task has used ${used} of its ${budget_limit} tokens, and the next model call needs about ${input + LEAST_USEFUL_REPLY}. Resume it with a higher budget_limit.`,
    });
  }
  if (max_cost !== undefined && rates && rates.output > 0) {
    const spent = cost ?? 0;
    const dollars = others.reduce(
      (sum, call) => sum + (call.rates ? call.input * uncachedRate(call.rates) + call.output * call.rates.output : 0),
      0,
    );
    const input = estimateInputCost(conversation, rates, state.updatedAt) / rates.output;
    limits.push({
      room: (max_cost - spent) / rates.output - input,
      input,
      reserved: dollars / rates.output,
      message: `The task has spent $${spent.toFixed(4)} of its $${max_cost}, and the next model call would pass that. Resume it with a higher max_cost.`,
    });
  }
  return limits;
}

/** Whether what is left of the task's budget lets so many agents each make a start. */
export function affordsAgents({ options, usage, cost, model }: RunState, agents: number): boolean {
  const tokens = agents * TOKENS_FOR_A_START;
  const { budget_limit = Number.POSITIVE_INFINITY, max_cost = Number.POSITIVE_INFINITY } = options;
  return totalTokens(usage) + tokens <= budget_limit && (cost ?? 0) + tokens * (model.rates?.input ?? 0) <= max_cost;
}

function agentLimit(state: RunState, visit: Visit): Limit {
  const limit = visitLimit(state);
  return {
    room: limit * (visit.toldToWrapUp ? 1 : UNWARNED_SHARE) - visit.writtenTokens,
    message: `The ${currentAgent(state).name} wrote ${visit.writtenTokens} of the ${limit} tokens that it may write in one visit, and has not finished.`,
  };
}

/** How long an answer the task's limits leave room for, to a request that is no part of the conversation. */
export function roomBeside(state: RunState, addedTokens: number): number {
  const limits = taskLimits(state, { ...currentConversation(state), countedTokens: 0, addedTokens });
  return Math.floor(Math.min(...limits.map(({ room, reserved }) => room - reserved)));
}

/** The same for calls that belong to no conversation, and whose input comes to this in all. */
export function roomForAsides({ options, usage, cost }: RunState, { rates }: ModelChoice, input: number): number {
  const { budget_limit = Number.POSITIVE_INFINITY, max_cost = Number.POSITIVE_INFINITY } = options;
  const affordable = rates?.output
    ? (max_cost - (cost ?? 0) - input * uncachedRate(rates)) / rates.output
    : Number.POSITIVE_INFINITY;
  return Math.min(budget_limit - totalTokens(usage) - input, affordable);
}

/** One lane must not reserve all that is left, or the others would have to wait for each of its replies. */
function shareOf(state: RunState, { room, input, reserved }: TaskLimit): number {
  if (!state.lane) return room;
  const lanes = Math.max(1, activeUnits(swarmOf(state)).length);
  return Math.min(room - reserved, Math.max(LEAST_SHARE, (room + input) / lanes - input));
}

/** How long the next reply may be, or whose limit rules it out. Null until other lanes' calls have come back. */
export function allowance(
  state: RunState,
  visit: Visit,
): { maxOutputTokens: number } | { exceeded: string; of: "task" | "agent" } | null {
  const shared = taskLimits(state, currentConversation(state));
  if (shared.some(({ room, reserved }) => reserved > 0 && room - reserved < LEAST_SHARE)) return null;
  const own = agentLimit(state, visit);
  const exceeded = [...shared, own].find(({ room }) => room < LEAST_USEFUL_REPLY);
  if (exceeded) return { exceeded: exceeded.message, of: exceeded === own ? "agent" : "task" };
  const shares = shared.map((limit) => shareOf(state, limit));
  return { maxOutputTokens: Math.floor(Math.min(outputRoom(state), own.room, ...shares)) };
}

/** A rough guess at the rest of the task, from the plan's length and what the planner had to read. */
export function estimatePlanCost(plan: PlanSubmission, contextTokens: number, rates: Rates | null): number | null {
  if (!rates) return null;
  const laterAgents = 3;
  const turns = 4 * plan.steps.length + 10;
  const uncached = uncachedRate(rates);
  const perTurn = contextTokens * rates.cacheRead + 1500 * uncached + 600 * rates.output;
  return laterAgents * contextTokens * uncached + turns * perTurn;
}
