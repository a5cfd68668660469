import type { FileStep } from "../core/checkpoints.ts";
import type { Blobs } from "../ports/workspace.ts";
import type { CheckResult, FactName, FileVersion } from "../protocol/index.ts";
import { isBinary, splitHunks } from "../workspace/index.ts";
import type { Facts } from "./conditions.ts";
import { coverageIn } from "./coverage.ts";

export interface Change {
  steps: FileStep[];
  checks: CheckResult[];
  tokensUsed: number;
  /** Holds both sides of each step. */
  blobs: Blobs;
}

/** Leaves out a member such as `Status.TODO` and a blank such as `XXX-XXX`. */
const MARKER = /(?<!\w\.|X-)\b(?:TODO|FIXME|XXX(?!-X))\b/g;
const MARKER_CHARACTERS = 200;

/** The two sides of each text file, one file at a time. */
async function* textsOf({ steps, blobs }: Change): AsyncGenerator<[before: Buffer, after: Buffer]> {
  const read = async (version: FileVersion | null): Promise<Buffer> => {
    const bytes = version && (await blobs.get(version.blob));
    return bytes && !isBinary(bytes) ? bytes : Buffer.alloc(0);
  };
  for (const { before, after } of steps) {
    if (before?.blob !== after?.blob) yield await Promise.all([read(before), read(after)]);
  }
}

async function countLines(change: Change): Promise<Facts> {
  const facts = { lines_added: 0, lines_removed: 0 };
  for await (const [before, after] of textsOf(change)) {
    for (const { newLines, oldLines } of splitHunks(before, after)) {
      facts.lines_added += newLines;
      facts.lines_removed += oldLines;
    }
  }
  return facts;
}

/** Each marker with the rest of its line, by which it is known again after it has been moved or indented. */
function markersIn(bytes: Buffer): string[] {
  const text = bytes.toString("latin1");
  return [...text.matchAll(MARKER)].map(({ index }) =>
    text
      .slice(index, index + MARKER_CHARACTERS)
      .replace(/[\r\n].*/s, "")
      .trimEnd(),
  );
}

/** Settling one old marker does not pay for a new one. */
async function countMarkers(change: Change): Promise<Facts> {
  const gains = new Map<string, number>();
  for await (const [before, after] of textsOf(change)) {
    for (const marker of markersIn(before)) gains.set(marker, (gains.get(marker) ?? 0) - 1);
    for (const marker of markersIn(after)) gains.set(marker, (gains.get(marker) ?? 0) + 1);
  }
  return { todo_count: [...gains.values()].reduce((sum, gain) => sum + Math.max(gain, 0), 0) };
}

function countTests({ checks }: Change): Facts {
  const totals = checks.flatMap(({ tests }) => tests ?? []);
  const sum = (key: "passed" | "failed"): number => totals.reduce((count, tests) => count + tests[key], 0);
  return totals.length > 0 ? { tests_passed: sum("passed"), tests_failed: sum("failed") } : {};
}

function readCoverage({ checks }: Change): Facts {
  const coverage = coverageIn(checks.map(({ output }) => output));
  return coverage === undefined ? {} : { coverage };
}

const MEASURES: Record<FactName, (change: Change) => Facts | Promise<Facts>> = {
  files_modified: ({ steps }) => ({ files_modified: steps.length }),
  lines_added: countLines,
  lines_removed: countLines,
  todo_count: countMarkers,
  tests_passed: countTests,
  tests_failed: countTests,
  coverage: readCoverage,
  tokens_used: ({ tokensUsed }) => ({ tokens_used: tokensUsed }),
};

/** Only what is wanted, since some facts need every changed file read. */
export async function measure(change: Change, wanted: FactName[]): Promise<Facts> {
  const facts: Facts = {};
  for (const take of new Set(wanted.map((name) => MEASURES[name]))) Object.assign(facts, await take(change));
  return facts;
}
