const MIN_LIKENESS = 0.4;
const COMPARED_CHARACTERS = 200;
const MAX_NAMES = 5;

function pairsOf(text: string): Set<string> {
  const padded = ` ${text.slice(0, COMPARED_CHARACTERS).toLowerCase()} `;
  const pairs = new Set<string>();
  for (let index = 0; index < padded.length - 1; index++) pairs.add(padded.slice(index, index + 2));
  return pairs;
}

/** Scores texts from 0 to 1 by the pairs of neighbouring letters that they share with `wanted`. */
function likenessTo(wanted: string): (text: string) => number {
  const wantedPairs = pairsOf(wanted);
  return (text) => {
    const pairs = pairsOf(text);
    let shared = 0;
    for (const pair of pairs) if (wantedPairs.has(pair)) shared++;
    const likeness = (2 * shared) / (pairs.size + wantedPairs.size);
    return likeness < MIN_LIKENESS ? 0 : likeness;
  };
}

export function nearestNames(wanted: string, names: string[]): string[] {
  const likeness = likenessTo(wanted);
  return names
    .map((name) => ({ name, score: likeness(name) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_NAMES)
    .map(({ name }) => name);
}

/**
 * The index in `lines` at which the block most like `wanted` starts, or null when none is alike.
 * A line votes for a start when it equals a wanted line but for indentation, or resembles the longest one.
 */
export function nearestBlock(wanted: string[], lines: string[]): number | null {
  const trimmed = wanted.map((line) => line.trim());
  const places = new Map(trimmed.map((line, index) => [line, index]));
  const longest = trimmed.reduce((a, b) => (b.length > a.length ? b : a), "");
  const likeness = likenessTo(longest);
  const votes = new Map<number, number>();
  let best = { start: 0, weight: 0 };
  for (const [index, line] of lines.entries()) {
    const text = line.trim();
    const place = places.get(text);
    const start = index - (place ?? places.get(longest) ?? 0);
    const vote = place === undefined ? likeness(text) * longest.length : text.length;
    if (vote === 0) continue;
    const weight = (votes.get(start) ?? 0) + vote;
    votes.set(start, weight);
    if (weight > best.weight) best = { start, weight };
  }
  return best.weight > 0 ? Math.max(0, best.start) : null;
}
