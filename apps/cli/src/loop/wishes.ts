import { isDeepStrictEqual } from "node:util";
import { openBoard, progressOf } from "@proofloop/engine/core";
import { LOOP_STATE_VERSION, type LoopProgress, type LoopTeam, TaskOptions } from "@proofloop/engine/protocol";
import { DEFAULT_TEAM } from "@proofloop/engine/team-file";
import type { z } from "zod";
import type { LoopFolder } from "./folder.ts";
import type { SavedLoop } from "./saved.ts";
import { builtInTeam, fingerprintOf, type Registration, teamOnFile, withRegistered } from "./team.ts";

const { model, setup, checks, budget_limit, max_cost, review, on_guard, uncommitted } = TaskOptions.shape;

/** None has a default here, because a loop that goes on keeps each that is not given. */
export const LoopSettings = TaskOptions.pick({})
  .extend({ model, setup, checks, budget_limit, max_cost })
  .extend({ review: review.unwrap(), on_guard: on_guard.unwrap(), uncommitted: uncommitted.unwrap() })
  .partial();
export type LoopSettings = z.infer<typeof LoopSettings>;

/** Nobody is there to be asked about a destructive command. */
const DEFAULTS = { workflow: "loop", mode: "execute", on_guard: "deny" };

/** What the person or the program asks of a loop. */
export interface Wishes {
  /** Without one, a loop goes on. */
  goal?: string;
  /** The state to go on from. Default: the one on file. */
  from?: SavedLoop;
  /** A workflow's name in the team file. */
  team?: string;
  registered?: Registration[];
  /** What each agent that is new to the loop knows at its start. */
  progress?: LoopProgress;
  settings: LoopSettings;
}

export type ChosenTeam = Pick<SavedLoop, "team" | "teamFingerprint">;

/** A loop that goes on keeps its own team, unless the file's has changed. To have lost the file is no such change. */
export async function chooseTeam(folder: LoopFolder, wishes: Wishes, saved: SavedLoop | null): Promise<ChosenTeam> {
  const name = wishes.team ?? saved?.team.name ?? DEFAULT_TEAM;
  const onFile = await teamOnFile(folder, name);
  const chosen = (team: LoopTeam, teamFingerprint: string | null): ChosenTeam => ({
    team: withRegistered(team, wishes.registered ?? []),
    teamFingerprint,
  });
  if (saved?.team.name === name && (!onFile || fingerprintOf(onFile) === saved.teamFingerprint))
    return chosen(saved.team, saved.teamFingerprint);
  const team = onFile ?? (await builtInTeam(folder, name));
  return chosen(team, fingerprintOf(team));
}

/** The settings that were given and that `options` does not have yet. */
export function changedSettings(settings: LoopSettings, options: SavedLoop["options"]): SavedLoop["options"] {
  return Object.fromEntries(
    Object.entries(settings).filter(([name, value]) => value !== undefined && !isDeepStrictEqual(value, options[name])),
  );
}

/** The state of a loop that has not begun. */
export function newLoop(chosen: ChosenTeam, { goal = "", progress, settings }: Wishes): SavedLoop {
  return {
    version: LOOP_STATE_VERSION,
    goal,
    task: { id: "", name: "", status: "queued", tokensUsed: 0, cost: null },
    ...progressOf(openBoard(chosen.team.agents, { progress })),
    messages: [],
    answers: [],
    ...chosen,
    base: { commit: null, branch: null },
    options: { ...DEFAULTS, ...changedSettings(settings, {}) },
    files: [],
    formerTasks: [],
  };
}
