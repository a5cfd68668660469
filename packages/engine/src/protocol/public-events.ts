import { z } from "zod";
import { AgentChanges, Interaction } from "./loop.ts";
import { Proof } from "./proof.ts";
import { Violation } from "./protocols.ts";
import { ConflictRecord, SentMail, SwarmSummary } from "./swarm.ts";
import { Plan, Result, Status, TaskError } from "./task.ts";

/** The `data` of each event that outside programs get, by its `type`. */
export const publicEventData = {
  status: z.object({ status: Status, message: z.string(), phase: z.string(), progress: z.number() }),
  plan: Plan,
  file_diff: z.object({ path: z.string(), diff: z.string(), additions: z.number(), deletions: z.number() }),
  terminal: z.object({
    commandId: z.string(),
    command: z.string(),
    output: z.string(),
    exitCode: z.number().nullish(),
    unit: z.string().optional(),
  }),
  verification: Proof,
  notice: z.object({ message: z.string() }),
  retry: z.object({ message: z.string(), attempt: z.number(), delayMs: z.number() }),
  swarm: SwarmSummary,
  agent_message: SentMail,
  conflicts: z.object({ conflicts: z.array(ConflictRecord) }),
  violations: z.object({ violations: z.array(Violation), unit: z.string().optional() }),
  hand_off: Interaction,
  agent_changed: AgentChanges,
  complete: Result,
  error: TaskError,
};

type Schemas = typeof publicEventData;
export type PublicEventBody = { [Type in keyof Schemas]: { type: Type; data: z.infer<Schemas[Type]> } }[keyof Schemas];
export type PublicEvent = PublicEventBody & { id: number; timestamp: number };
