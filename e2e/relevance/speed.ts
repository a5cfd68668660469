import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { git } from "@proofloop/engine/testing/folders.ts";
import { fileTree } from "../../packages/engine/src/context/file-tree.ts";
import { relevantFiles } from "../../packages/engine/src/context/relevance/index.ts";
import { loadRules } from "../../packages/engine/src/context/rules/index.ts";
import type { Project } from "../../packages/engine/src/ports/workspace.ts";
import { findFixes } from "./commits.ts";
import { makeLargeRepository } from "./large-repository.ts";
import { pin, withFolder } from "./open.ts";

const FILES = 50_000;
const ROUNDS = 9;
const GREP_ROUNDS = 3;

const times = new Map<string, number[]>();

function note(name: string, ms: number): void {
  times.set(name, [...(times.get(name) ?? []), ms]);
}

async function timed<Result>(name: string, work: () => Result | Promise<Result>): Promise<Result> {
  const start = performance.now();
  const result = await work();
  note(name, performance.now() - start);
  return result;
}

async function loadContext(open: () => Promise<Project>, task: string): Promise<Project> {
  const project = await timed("open the project", open);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const paths = await timed("relevant files", () => relevantFiles(project, task));
  delay.disable();
  note("  their longest stall", delay.max / 1e6);
  await timed("rules", () => loadRules(project, paths));
  await timed("file tree", () => fileTree([...project.files.keys()]));
  return project;
}

export function measureSpeed(repos: string[]): Promise<void> {
  return withFolder(async (home) => {
    const folder = join(home, "large.git");
    const bytes = await makeLargeRepository(folder, { home, repos, count: FILES });
    console.log(`${FILES} files, ${(bytes / 1e6).toFixed(0)} MB. In ms: median (least to most)`);
    const open = await timed("first copy of the commit", () => pin(home, folder, "HEAD"));
    const tasks = repos.flatMap((repo) => findFixes(repo, Math.ceil(ROUNDS / repos.length))).slice(0, ROUNDS);
    for (const { message } of tasks)
      await (await timed("all four (goal: 2000)", () => loadContext(open, message))).close();
    for (let round = 0; round < GREP_ROUNDS; round++) {
      await timed("one git grep for a word", () => git(folder, "grep", "-l", "-F", String(FILES - 1), "HEAD"));
    }
    for (const [name, all] of times) {
      const sorted = all.sort((a, b) => a - b).map((ms) => ms.toFixed(0));
      console.log(`${name.padEnd(28)}${sorted[sorted.length >> 1]?.padStart(6)} (${sorted[0]} to ${sorted.at(-1)})`);
    }
  });
}
