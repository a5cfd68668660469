import type { RunState } from "@proofloop/engine/core";
import type {
  CheckedClaim,
  EventOf,
  FileFault,
  Finding,
  HookReport,
  Interaction,
  PersonEdit,
  PersonMessage,
  Plan,
  Proof,
  Review,
  SentMail,
  ToolResult,
  UnitCheck,
  Work,
} from "@proofloop/engine/protocol";

export interface ToolCall {
  id: string;
  name: string;
  /** The path, pattern or command that it is about. */
  subject: string;
  result: ToolResult | null;
}

/** A milestone of a swarm. `text` follows the name of the unit, or with none that of the swarm. */
export interface News {
  sort: "opened" | "merged" | "split" | "again" | "escalated" | "asks" | "trouble";
  unit: string | null;
  text: string;
}

/** What one of a team's agents, or the engine, has passed on. */
export interface HandOff extends Interaction {
  /** What it did to the task at hand. */
  effect?: { isGood: boolean; text: string };
  /** Why the proof fails, where it refuses a sign-off. */
  finding?: Finding;
}

export type EntryBody =
  | { kind: "step"; label: string; aside: string }
  | { kind: "text"; text: string; isStreaming: boolean }
  | { kind: "reasoning"; text: string }
  /** One call, or a run of calls that only look. */
  | { kind: "tools"; calls: ToolCall[] }
  | { kind: "retry"; message: string; attempt: number; delayMs: number }
  | { kind: "notice" | "failure" | "decision" | "answer" | "warning" | "merged"; text: string }
  | { kind: "model" | "fallback" | "too_long" | "summary" | "report"; text: string }
  | { kind: "aside"; title: string; text: string }
  | { kind: "hook"; report: HookReport }
  | { kind: "faults"; faults: FileFault[] }
  /** `index` is its place in the run's `messages`, or -1 once a rewind has taken it out. */
  | { kind: "message"; message: PersonMessage; index: number }
  | { kind: "edit"; edit: PersonEdit }
  | { kind: "rewind"; toSeq: number; label: string }
  | { kind: "fork"; from: EventOf<"run_forked">["from"] }
  | { kind: "plan"; plan: Plan }
  | { kind: "work"; work: Work }
  /** In a lane, a review is advice to the unit's agent. */
  | { kind: "review"; review: Review; isAdvice: boolean }
  | { kind: "news"; news: News }
  | { kind: "hand_off"; handOff: HandOff }
  | { kind: "mail"; mail: SentMail }
  | { kind: "check"; check: UnitCheck }
  | { kind: "claims"; claims: CheckedClaim[] }
  | { kind: "proof"; proof: Proof; attempt: number };

export type Entry = EntryBody & {
  /** Stays while the entry grows. */
  key: string;
  /** A rewind to any earlier moment undoes it. */
  seq: number;
  isUndone?: boolean;
};

/** The run on either side of an event. */
export interface Transition {
  before: RunState;
  after: RunState;
}
