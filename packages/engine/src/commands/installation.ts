import type { Autopilot } from "../autopilot/index.ts";
import { requirePrepared } from "../core/answers.ts";
import type { RunState } from "../core/state.ts";
import type { Project } from "../ports/workspace.ts";
import { isTrustedAs, OWNER, Problem, type Task, type TrustLevel, type User } from "../protocol/index.ts";
import type { Parts } from "../runtime/parts.ts";

/** The parts, and the settings that only commands need. */
export interface Installation extends Parts {
  /** The operator's model for tasks that name none. */
  defaultModel: string | null;
  /** False when the operator has named one kind of sandbox. */
  choosesSandbox: boolean;
  autopilot: Autopilot;
  /** The folder or git URL of a team's own skills for the skill builder. */
  builderSkills: string | null;
}

export function isId(text: string): boolean {
  return /^[0-9a-f-]{36}$/.test(text);
}

export function noSuchTask(): Problem {
  return new Problem("not_found", "There is no task with that id. GET /api/agent/tasks lists yours.");
}

export async function ownTask({ store }: Installation, user: User, id: string): Promise<Task> {
  const task = isId(id) ? await store.runs.find(user.id, { id }) : null;
  if (!task) throw noSuchTask();
  return task;
}

export async function ownRun(installation: Installation, user: User, id: string): Promise<RunState> {
  await ownTask(installation, user, id);
  return installation.log.load(id);
}

/** Opens a run's base commit in this process, with no sandbox. */
export async function withProject<Result>(
  { repositoriesOf, store }: Installation,
  state: RunState,
  use: (project: Project) => Promise<Result>,
): Promise<Result> {
  const { base, settings } = requirePrepared(state);
  const { open } = await repositoriesOf(state.owner, store.blobsOf(state.id));
  const project = await open(base, async () => settings);
  try {
    return await use(project);
  } finally {
    await project.close();
  }
}

/** Null when the user is trusted that far. */
export function distrust(user: User, level: TrustLevel, deed: string): Problem | null {
  if (isTrustedAs(user, level)) return null;
  return new Problem(
    "forbidden",
    `Your trust level is ${user.trustLevel}, and it takes ${level} to ${deed}. Ask whoever gave you access to raise it.`,
  );
}

export function requireTrust(user: User, level: TrustLevel, deed: string): void {
  const problem = distrust(user, level, deed);
  if (problem) throw problem;
}

export function requireOwner(user: User, deed: string): void {
  if (user.id !== OWNER.id) throw new Problem("forbidden", `Only the server's owner may ${deed}.`);
}
