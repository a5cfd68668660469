import type { ToolOutcome } from "../ports/tools.ts";
import type { HookPoint, HookReport, HookTerms } from "../protocol/index.ts";

export type HookData = Record<string, unknown>;

/** What a hook is handed. It is plain JSON. */
export interface HookCall {
  point: HookPoint;
  task: { id: string; name: string; owner: string; repo: string | null; text: string };
  data: HookData;
}

/** `answer` is whatever the hook gave back. Only a built-in one can put an outcome in the place of a tool's. */
export type HookResult = { answer: unknown } | { instead: ToolOutcome };

/** A built-in hook, one of the operator's modules or one of a repository's commands, ready to run. */
export interface Hook extends HookTerms {
  source: HookReport["source"];
  /** Opens what it needs, which does not count against its time. */
  ready?(): Promise<unknown>;
  /** Stops and rejects when the signal aborts. */
  run(call: HookCall, signal: AbortSignal): Promise<HookResult>;
  /** Follows `run` however that ended, and gives the paths that it added to the change. */
  finish?(): Promise<string[]>;
}
