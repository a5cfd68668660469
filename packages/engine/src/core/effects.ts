import type { ActionName, EventBody, InputReason } from "../protocol/index.ts";
import type { HookMoment } from "./hooks.ts";

/** The actions that need the world. The others follow from the state alone. */
export type WorkingAction = Exclude<ActionName, "preflight" | "replan">;

/** Work that needs the world. It keeps its id for as long as it is wanted, and is stopped once it is not. */
export type Effect = { id: string; lane?: string } & (
  | { kind: "prepare" | "baseline" | "brief" | "call_model" | "run_tool" | "report_stopped" | "summarise" }
  | { kind: "prove_again" | "try_hunks" }
  | { kind: "tell"; reason: Exclude<InputReason, "brief"> }
  | { kind: "act"; action: WorkingAction }
  | { kind: "timer"; at: number; event: EventBody }
  | ({ kind: "hooks" } & HookMoment)
);

/** What comes next: an event that follows from the state alone, an effect, or nothing until something else has moved. */
export type Move = { event: EventBody } | { effect: Effect } | null;
