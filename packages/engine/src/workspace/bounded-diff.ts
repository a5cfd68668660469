import type { Blobs } from "../ports/workspace.ts";
import { shortened } from "../protocol/index.ts";
import { contentOf, describeChange, type Sides } from "./patch.ts";

const TOLD_CHARACTERS = 8000;

async function diffOf({ path, before, after }: Sides, blobs: Blobs): Promise<string> {
  return describeChange(path, await contentOf(before, blobs), await contentOf(after, blobs)).diff;
}

/** For telling an agent what happened, where the start of a long diff is better than none of it. */
export async function shortDiff(steps: Sides[], blobs: Blobs, most = TOLD_CHARACTERS): Promise<string> {
  let diff = "";
  for (const step of steps) {
    if (diff.length > most) break;
    diff += await diffOf(step, blobs);
  }
  return shortened(diff, most);
}

/** For judging a change, where half a file's diff would mislead. The earlier steps get their room first. */
export async function wholeDiffs(
  steps: Sides[],
  blobs: Blobs,
  most: number,
): Promise<{ diff: string; paths: string[] }> {
  const diffs = new Map<string, string>();
  let room = most;
  for (const step of steps) {
    const diff = await diffOf(step, blobs);
    if (diff.length > room) continue;
    room -= diff.length;
    diffs.set(step.path, diff);
  }
  const paths = [...diffs.keys()].sort();
  return {
    diff: paths
      .map((path) => diffs.get(path))
      .join("")
      .trimEnd(),
    paths,
  };
}
