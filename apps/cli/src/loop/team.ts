import { cp, readdir } from "node:fs/promises";
import { assetPath } from "@proofloop/engine/assets";
import { type LoopAgent, type LoopTeam, Problem } from "@proofloop/engine/protocol";
import { DEFAULT_TEAM, LOOP_FOLDER, readBuiltIn, readLoopTeam, TEAM_FILE } from "@proofloop/engine/team-file";
import { cannotWrite, digestOf, type LoopFolder } from "./folder.ts";

/** As in prompts/workflows/loop.yaml. */
const CLOSER = "supervisor";

/** An agent that a program adds to a team, or what it changes of the one with that name. */
export type Registration = Partial<LoopAgent> & Pick<LoopAgent, "name">;

const NEWCOMER: Omit<LoopAgent, "name"> = {
  subscribesTo: [],
  tools: [{ name: "done", params: [{ name: "summary", type: "string" }] }],
};

export function fingerprintOf(team: LoopTeam): string {
  return digestOf(JSON.stringify(team));
}

/** From the working tree, so that it need not be committed. Null without a file. */
export function teamOnFile({ read }: LoopFolder, name: string): Promise<LoopTeam | null> {
  return readLoopTeam({ read, workflow: name, closer: CLOSER });
}

export async function builtInTeam(folder: LoopFolder, name: string): Promise<LoopTeam> {
  const team = name === DEFAULT_TEAM && (await teamOnFile({ ...folder, read: readBuiltIn }, name));
  if (team) return team;
  throw new Problem(
    "invalid_input",
    `There is no team "${name}", because there is no ${folder.pathOf(TEAM_FILE)}. \`proofloop loop --init\` writes one to start from.`,
  );
}

export function withRegistered({ name, agents }: LoopTeam, registered: Registration[]): LoopTeam {
  const unmarked = (agent: LoopAgent): LoopAgent => ({
    ...agent,
    ...(agent.starts && registered.some(({ starts }) => starts) && { starts: false }),
    ...(agent.closes && registered.some(({ closes }) => closes) && { closes: false }),
  });
  const byName = new Map(agents.map((agent) => [agent.name, unmarked(agent)]));
  for (const agent of registered) byName.set(agent.name, { ...NEWCOMER, ...byName.get(agent.name), ...agent });
  return { name, agents: [...byName.values()] };
}

/** Writes each file of the default team that is missing, and says what became of each. */
export async function writeDefaultTeam(folder: LoopFolder): Promise<{ path: string; isNew: boolean }[]> {
  const prompts = (await readdir(assetPath("prompts", "loop", "prompts"))).map((name) => `prompts/${name}`);
  return Promise.all(
    [TEAM_FILE, ...prompts].map(async (path) => {
      const copying = cp(assetPath("prompts", "loop", path), folder.pathOf(path), { force: false, errorOnExist: true });
      const isNew = await copying.then(
        () => true,
        (error: NodeJS.ErrnoException) => {
          if (error.code === "ERR_FS_CP_EEXIST") return false;
          throw cannotWrite(folder.pathOf(path), error);
        },
      );
      return { path: `${LOOP_FOLDER}/${path}`, isNew };
    }),
  );
}
