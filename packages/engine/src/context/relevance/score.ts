import type { Candidate } from "./candidates.ts";
import type { Term } from "./query.ts";
import type { Counts } from "./scan.ts";

/** Fitted to real fixes. Tune on other repositories than those that docs/relevance.md reports. */
const WEIGHTS = {
  text: { word: 1, pair: 0.75, symbol: 1.5, definition: 0.7 },
  name: { word: 0.5, pair: 0, symbol: 1.5, definition: 0.5 },
  kind: { source: 1, test: 0.6, other: 0.4, aside: 0.2 },
  folder: 1.2,
  title: 2,
  repeats: 0.25,
  /** As shares of the best file's score. */
  mention: 1,
  module: 0.3,
  /** BM25's k1 and b. */
  saturation: 1,
  length: 0.3,
};

/** Each term's weight in the task, times its rarity among these counts. */
function weigh(terms: Term[], all: Counts[]): number[] {
  const holders = new Uint32Array(terms.length);
  for (const counts of all) for (const id of counts.keys()) holders[id] = (holders[id] ?? 0) + 1;
  return terms.map(({ repeats, isInTitle }, id) => {
    const rarity = Math.log((all.length + 1) / ((holders[id] ?? 0) + 0.5));
    return rarity * repeats ** WEIGHTS.repeats * (isInTitle ? WEIGHTS.title : 1);
  });
}

/** What a file's path says for it, among all of the project's. */
export function pathScorer(terms: Term[], candidates: Candidate[]): (candidate: Candidate) => number {
  const [names, folders] = [candidates.map(({ inName }) => inName), candidates.map(({ inFolder }) => inFolder)];
  const inNames = weigh(terms, names).map((weight, id) => weight * WEIGHTS.name[terms[id]?.kind ?? "word"]);
  const inFolders = weigh(terms, folders);
  return ({ inName, inFolder }) => {
    let score = 0;
    for (const id of inName.keys()) score += inNames[id] ?? 0;
    for (const id of inFolder.keys()) if (!inName.has(id)) score += (inFolders[id] ?? 0) * WEIGHTS.folder;
    return score;
  };
}

/** BM25, among the files that were read. */
export function textScorer(terms: Term[], read: Candidate[]): (candidate: Candidate) => number {
  const texts = read.flatMap(({ inText }) => inText ?? []);
  const weights = weigh(terms, texts).map((weight, id) => weight * WEIGHTS.text[terms[id]?.kind ?? "word"]);
  const usualSize = read.reduce((sum, { size }) => sum + size, 0) / read.length;
  const { saturation, length } = WEIGHTS;
  return ({ inText, size }) => {
    const damping = saturation * (1 - length + (length * size) / usualSize);
    let score = 0;
    for (const [id, count] of inText ?? []) {
      const share = terms[id]?.kind === "definition" ? 1 : (count * (saturation + 1)) / (count + damping);
      score += (weights[id] ?? 0) * share;
    }
    return score;
  };
}

/** Those that score or are named, the best first. Equals keep their order, which is git's. */
export function rank(candidates: Candidate[], scoreOf: (candidate: Candidate) => number): Candidate[] {
  const scored = candidates.map((candidate) => ({
    candidate,
    score: scoreOf(candidate) * WEIGHTS.kind[candidate.kind],
  }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1);
  for (const entry of scored) {
    const { mention, isModule } = entry.candidate;
    entry.score += best * (WEIGHTS.mention * mention + (isModule ? WEIGHTS.module : 0));
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ candidate }) => candidate);
}
