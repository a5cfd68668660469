const WORD_BREAKS = "/._- ";

/** Each kind of match beats every match of the kind below it. */
const SCORES = { wholeName: 6000, nameStart: 5000, inName: 4000, inPath: 3000, spreadInName: 2000, spread: 1000 };

const lowered = new WeakMap<readonly string[], string[]>();

function lowerCase(paths: readonly string[]): string[] {
  const known = lowered.get(paths) ?? paths.map((path) => path.toLowerCase());
  lowered.set(paths, known);
  return known;
}

/** What it costs to find the query's letters in order from `start` on: a jump costs less when it lands on a word. */
function spreadCost(path: string, query: string, start: number): number | null {
  let cost = 0;
  let next = start;
  for (const letter of query) {
    const found = path.indexOf(letter, next);
    if (found < 0) return null;
    if (found > next) cost += WORD_BREAKS.includes(path.charAt(found - 1)) ? 4 : 16;
    next = found + letter.length;
  }
  return Math.min(cost, 500);
}

function scoreOf(path: string, query: string): number | null {
  const cost = spreadCost(path, query, 0);
  if (cost === null) return null;
  const name = path.lastIndexOf("/") + 1;
  const place = path.indexOf(query, name);
  if (place === name) {
    const following = path.charAt(name + query.length);
    return following === "" || following === "." ? SCORES.wholeName : SCORES.nameStart;
  }
  if (place > name) return SCORES.inName;
  if (path.includes(query)) return SCORES.inPath;
  const costInName = spreadCost(path, query, name);
  return costInName === null ? SCORES.spread - cost : SCORES.spreadInName - costInName;
}

/**
 * The best `limit` of the paths that hold the query's letters in order, whatever their case. A match in the file's name
 * comes first, then the shorter path, then the earlier one. It is quickest when it is given the same array each time.
 */
export function rankPaths(paths: readonly string[], query: string, limit: number): string[] {
  const wanted = query.toLowerCase().replace(/\s+/g, "");
  if (wanted === "") return paths.slice(0, limit);
  const best: { place: number; score: number }[] = [];
  lowerCase(paths).forEach((path, place) => {
    const match = scoreOf(path, wanted);
    if (match === null) return;
    const score = match - Math.min(path.length, 400);
    if (score <= (best[limit - 1]?.score ?? Number.NEGATIVE_INFINITY)) return;
    best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { place, score });
    if (best.length > limit) best.pop();
  });
  return best.flatMap(({ place }) => paths[place] ?? []);
}
