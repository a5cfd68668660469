import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { testRepositories } from "@proofloop/engine/testing/projects.ts";
import type { Project } from "../../packages/engine/src/ports/workspace.ts";
import { resolveSettings } from "../../packages/engine/src/proof/settings.ts";

export async function withFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "proofloop-relevance-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Copies a commit into the data folder `home`, as a task's start does, and gives the way to open it. */
export async function pin(home: string, repo: string, branch: string): Promise<() => Promise<Project>> {
  const repositories = testRepositories({ home });
  const { base } = await repositories.pin({ repo, branch }, new AbortController().signal);
  return () => repositories.open(base, (tree) => resolveSettings(tree, {}));
}
