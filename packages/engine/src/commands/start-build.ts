import { randomUUID } from "node:crypto";
import { BatchTaskRequest, type BuildRequest, Problem, parseInput, type Task, type User } from "../protocol/index.ts";
import { distrust, type Installation } from "./installation.ts";
import { BY_ITSELF, createRunOnce, drafter } from "./new-runs.ts";

function repositoryOf({ repo, repoOwner, repoName }: BuildRequest): string {
  if (repo !== undefined) return repo;
  if (repoOwner !== undefined && repoName !== undefined) return `${repoOwner}/${repoName}`;
  throw new Problem("invalid_input", "The job names no repository. Give repoOwner and repoName, or repo.");
}

/** Queues one job from a written specification. A user who may not start work is told through the callback too. */
export async function startBuild(installation: Installation, user: User, build: BuildRequest): Promise<Task> {
  const { addresses, store } = installation;
  const { jobId, callbackUrl: url, priority } = build;
  const refusal = distrust(user, "builder", "start work");
  await addresses.check(new URL(url), "callbackUrl").catch((error: unknown) => Promise.reject(refusal ?? error));
  if (refusal) {
    const body = JSON.stringify({ jobId, status: "rejected", reason: refusal.message });
    await store.callbacks.post({ subject: JSON.stringify([user.id, jobId]), url, body });
    throw refusal;
  }
  const body = {
    task: build.specMarkdown,
    repo: repositoryOf(build),
    branch: build.baseBranch,
    budget_limit: build.budget?.maxTokens,
    anthropic_key: build.anthropicKey,
  };
  const draft = await drafter(installation, user);
  return createRunOnce(installation, user, {
    idempotencyKey: `job:${jobId}`,
    draft: async () => ({
      ...(await draft(parseInput(BatchTaskRequest, body, "The job"))),
      id: randomUUID(),
      belonging: { ...BY_ITSELF, ref: jobId },
      idempotencyKey: null,
      background: true,
      priority,
      watch: { url, jobId, withEvents: true },
    }),
  });
}
