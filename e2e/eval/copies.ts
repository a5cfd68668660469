import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { messageOf, Problem } from "@proofloop/engine/protocol";
import type { Instance } from "./instances.ts";

const GIT_MINUTES = 20;

function git(folder: string, ...args: string[]): Promise<unknown> {
  return promisify(execFile)("git", ["--git-dir", folder, ...args], {
    env: { ...process.env, GIT_TERMINAL_PROMPT: "0" },
    timeout: GIT_MINUTES * 60_000,
  });
}

export function copyOf(out: string, { instance_id }: Instance): string {
  return join(out, "repositories", `${instance_id}.git`);
}

/**
 * A repository with the base commit alone, and no remote. The task's branch lands here and not upstream, and no later
 * commit is there to be found. Each instance has its own, since the engine remembers earlier tasks on a repository.
 */
export async function makeCopy(instance: Instance, { out, from }: { out: string; from: string }): Promise<void> {
  const { repo, base_commit, line } = instance;
  if (existsSync(copyOf(out, instance))) return;
  await mkdir(join(out, "repositories"), { recursive: true });
  const draft = await mkdtemp(join(out, "repositories", ".partial-"));
  const source = `${from.replace(/\/+$/, "")}/${repo}`;
  try {
    await git(draft, "init", "--quiet", "--bare", "--template=", "--initial-branch=main");
    const flags = ["--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head"];
    await git(draft, "fetch", ...flags, "--", source, `${base_commit}:refs/heads/main`);
    await rename(draft, copyOf(out, instance));
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    const cause = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
    const advice = "Check its repo and base_commit, and --from.";
    throw new Problem(
      "invalid_input",
      `The commit of line ${line} could not be fetched from ${source}. ${advice}\n${cause}`,
    );
  }
}
