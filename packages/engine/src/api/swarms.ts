import type {
  AgentAnswer,
  AgentInterface,
  AgentQuery,
  AgentStatus,
  SwarmReport,
  TranscriptPage,
  User,
} from "../protocol/index.ts";

/** `agent` is the id of a unit of the task `id`. */
export interface AgentAddress {
  id: string;
  agent: string;
}

/** A task's swarm, read from its log, so that none of this needs a worker. */
export interface Swarms {
  /** Empty while the task has no swarm. */
  report(user: User, id: string): Promise<SwarmReport>;
  status(user: User, address: AgentAddress): Promise<AgentStatus>;
  interface(user: User, address: AgentAddress): Promise<AgentInterface>;
  /** The unit's own change, whether it has landed or not. */
  patch(user: User, address: AgentAddress): Promise<Buffer>;
  transcript(user: User, address: AgentAddress, cursor?: number): Promise<TranscriptPage>;
  /** The agent's own answer if it gives one in time, or else one from its record. */
  query(user: User, address: AgentAddress, query: AgentQuery & { signal: AbortSignal }): Promise<AgentAnswer>;
  /** As YAML that another task can be given. */
  savedPlan(user: User, id: string): Promise<string>;
  savedTeam(user: User, id: string): Promise<string>;
}
