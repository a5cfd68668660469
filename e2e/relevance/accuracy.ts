import { git } from "@proofloop/engine/testing/folders.ts";
import { relevantFiles } from "../../packages/engine/src/context/relevance/index.ts";
import { type Fix, findFixes } from "./commits.ts";
import { keywordSearch } from "./keywords.ts";
import { pin, withFolder } from "./open.ts";

const METHODS = { ranking: "ranking", often: "keywords, by count", many: "keywords, distinct" };

interface Trial extends Record<keyof typeof METHODS, string[]> {
  fix: Fix;
  ms: number;
}

const MEASURES: Record<string, (shown: string[], fix: Fix) => boolean> = {
  "changed file in top 5": (shown, { changed }) => shown.some((path) => changed.includes(path)),
  "source in top 5": (shown, { sources }) => shown.some((path) => sources.includes(path)),
  "changed file first": ([first = ""], { changed }) => changed.includes(first),
};

function report(title: string, trials: Trial[]): void {
  const median = trials.map(({ ms }) => ms).sort((a, b) => a - b)[trials.length >> 1] ?? 0;
  console.log(`${title}: ${trials.length} fixes, ranked in a median of ${median.toFixed(0)} ms`);
  for (const [method, name] of Object.entries(METHODS) as [keyof typeof METHODS, string][]) {
    const cells = Object.entries(MEASURES).map(([measure, holds]) => {
      const { length } = trials.filter((trial) => holds(trial[method], trial.fix));
      return `${measure} ${`${length} (${((100 * length) / trials.length).toFixed(0)}%)`.padEnd(10)}`;
    });
    console.log(`  ${name.padEnd(20)}${cells.join("  ")}`);
  }
}

async function attempt(home: string, repo: string, fix: Fix): Promise<Trial> {
  const project = await (await pin(home, repo, fix.parent))();
  try {
    const start = performance.now();
    const ranking = await relevantFiles(project, fix.message);
    return { fix, ranking, ms: performance.now() - start, ...(await keywordSearch(project, fix.message)) };
  } finally {
    await project.close();
  }
}

export async function measureAccuracy(repos: string[], commits: number): Promise<void> {
  const all: Trial[] = [];
  for (const repo of repos) {
    const fixes = findFixes(repo, commits);
    if (fixes.length === 0) throw new Error(`No commit of ${repo} fits the rule. Give a clone with its history.`);
    const trials: Trial[] = [];
    await withFolder(async (home) => {
      for (const fix of fixes) trials.push(await attempt(home, repo, fix));
    });
    const files = git(repo, "ls-tree", "-r", "HEAD").split("\n").length;
    report(`${repo} at ${git(repo, "rev-parse", "--short=10", "HEAD")}, ${files} files`, trials);
    all.push(...trials);
  }
  if (repos.length > 1) report("All", all);
}
