import { setImmediate } from "node:timers/promises";
import type { Project } from "../../ports/workspace.ts";
import { type Candidate, listCandidates, readCandidates } from "./candidates.ts";
import { parseQuery } from "./query.ts";
import { createScan } from "./scan.ts";
import { pathScorer, rank, textScorer } from "./score.ts";

const MOST_FILES = 5;
/** A limit on bytes and not on time, so that a busy machine gives the same answer. */
const MOST_BYTES_READ = 32_000_000;
/** Asking git for a file takes as long as reading this much more of it. */
const BYTES_PER_READ = 2000;

/** All of them if they fit the limit, and else those whose paths promise most, with source files next. */
function worthReading(candidates: Candidate[], byPath: (candidate: Candidate) => number): Candidate[] {
  const chosen = new Set<Candidate>();
  let room = MOST_BYTES_READ;
  for (const candidate of rank(candidates, (each) => byPath(each) + 1)) {
    const cost = candidate.size + BYTES_PER_READ;
    if (cost > room) continue;
    room -= cost;
    chosen.add(candidate);
  }
  // Git reads faster in the order of its tree.
  return candidates.filter((candidate) => chosen.has(candidate));
}

/** The few text files of the base commit that a task most likely concerns, the likeliest first. */
export async function relevantFiles(project: Project, task: string): Promise<string[]> {
  const query = parseQuery(task);
  const scan = createScan(query);
  const candidates = await listCandidates(project, task, scan);
  const byPath = pathScorer(query.terms, candidates);
  await setImmediate();
  const chosen = worthReading(candidates, byPath);
  await readCandidates(project, chosen, scan);
  const texts = chosen.filter(({ inText }) => inText);
  const byText = textScorer(query.terms, texts);
  return rank(texts, (candidate) => byPath(candidate) + byText(candidate))
    .slice(0, MOST_FILES)
    .map(({ path }) => path);
}
