import { type RunState, required } from "../core/state.ts";
import { statusOf, taskOf } from "../core/task-view.ts";
import { endingOf } from "../keys/keychain.ts";
import { type GitHubConnection, type GitHubForm, Problem, type Task, type User } from "../protocol/index.ts";
import { answer } from "./answer.ts";
import { type Installation, ownTask, requireTrust } from "./installation.ts";

export async function githubConnection({ github }: Installation, user: User): Promise<GitHubConnection | null> {
  const found = await github.tokenOf(user.id);
  return found && { source: found.source, tokenEnding: endingOf(found.token) };
}

export async function connectGitHub(
  { github, keychain }: Installation,
  user: User,
  { token }: GitHubForm,
): Promise<GitHubConnection> {
  await github.test(token);
  await keychain.save(user.id, { provider: "github", key: token });
  return { source: "saved", tokenEnding: endingOf(token) };
}

function unmergeable(state: RunState): Problem {
  const cause =
    state.ended === "complete"
      ? "The task has no pull request. One is opened for a change to a repository on GitHub, when a token is connected."
      : `The task can't be merged while its status is ${statusOf(state)}. Get it to complete first.`;
  return new Problem("conflict", cause);
}

export async function mergeTask(installation: Installation, user: User, id: string): Promise<Task> {
  const { github, log } = installation;
  await ownTask(installation, user, id);
  requireTrust(user, "shipper", "merge a pull request");
  const state = await log.load(id);
  const { pullRequest, prepared, deliveredCommit } = state;
  if (state.ended !== "complete" || !pullRequest) throw unmergeable(state);
  if (pullRequest.merged) return taskOf(state);

  const repository = github.repositoryAt(required(prepared?.base.origin, "repository").location);
  if (!repository) {
    throw new Problem("conflict", `The server now uses another GitHub. Merge it at ${pullRequest.url}.`);
  }
  const found = await github.tokenOf(user.id);
  if (!found) throw new Problem("conflict", "No GitHub token is connected any more. Connect one, then merge.");
  const { number } = pullRequest;
  await github.merge(found.token, { repository, number, commit: required(deliveredCommit, "delivered commit") });
  // It has happened, so it is recorded even if the task has been reopened meanwhile.
  return answer(installation, { user, id }, () => [{ type: "pull_request_merged", number }]);
}
