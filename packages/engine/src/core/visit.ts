import type { Visit } from "./state.ts";

export const NO_STRIKES = { repliesWithoutCall: 0, repeats: 0 } satisfies Partial<Visit>;
export const FULL_ALLOWANCE = { writtenTokens: 0, toldToWrapUp: false } satisfies Partial<Visit>;

export function newVisit(before: Visit | null, { seq, at, step }: { seq: number; at: number; step: string }): Visit {
  return {
    id: seq,
    at,
    step,
    from: before && { step: before.step, outcome: before.outcome ?? "message" },
    outcome: null,
    isWrittenOff: false,
    detour: null,
    since: at,
    noticed: [],
    asides: new Map(),
    member: null,
    briefed: false,
    summary: null,
    request: null,
    calls: [],
    fault: null,
    recentCalls: [],
    ...NO_STRIKES,
    ...FULL_ALLOWANCE,
  };
}
