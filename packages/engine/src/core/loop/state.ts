import { type Agent, type LoopAgent, type LoopSummary, type LoopTeam, SIGN_OFF } from "../../protocol/index.ts";
import type { RunState } from "../state.ts";
import { type Board, openTasks } from "./board.ts";

export interface Loop {
  /** With its starter and its closer marked. */
  team: LoopTeam;
  board: Board;
  /** Whether the engine has woken somebody since the last turn began. */
  hasSummoned: boolean;
  /** From a sign-off until the next turn. */
  isSignedOff: boolean;
  /** Sign-offs since the last hand-off. */
  signOffs: number;
  /** How many turns in a row, before this one, ended with no hand-off. */
  failedTurns: number;
  /** Why the latest of those did. */
  fault: string | null;
  /** The count of hand-offs, and the checkpoint, when the team last got anywhere. */
  lastProgress: { handOffs: number; checkpoint: string | null };
}

/** An agent as it works: a file's settings, and in a team those of one member on top. */
export type WorkingAgent = Agent & { name: string; member?: LoopAgent };

export function asMember(base: Agent, member: LoopAgent): WorkingAgent {
  const { name, prompt, model = base.model, executor = base.executor } = member;
  return { ...base, name, model, executor, member, system: prompt ? `${base.system}\n\n${prompt}` : base.system };
}

export function mayChangeFiles({ tools }: Agent): boolean {
  return tools.includes("edit") || tools.includes("write");
}

/** The names of the tools that end an agent's turn. */
export function submitTools({ submit, member }: WorkingAgent): string[] {
  return member ? [...member.tools.map(({ name }) => name), ...(member.closes ? [SIGN_OFF] : [])] : [submit];
}

export function subscribersOf({ agents }: LoopTeam, from: string, tool: string): string[] {
  return agents
    .filter(({ subscribesTo }) => subscribesTo.includes(from) || subscribesTo.includes(`${from}.${tool}`))
    .map(({ name }) => name);
}

export function loopSummary({ team, board }: Loop, { visit, ended }: RunState): LoopSummary {
  return {
    team: team.name,
    agent: ended ? null : (visit?.member ?? null),
    handOffs: board.handOffs,
    tasksDone: board.tasks.filter(({ status }) => status === "done").length,
    tasksOpen: openTasks(board).length,
  };
}
