import { expect, test } from "vitest";
import { memoryBlobs } from "../support/memory.ts";
import { shortDiff, wholeDiffs } from "./bounded-diff.ts";

const blobs = memoryBlobs();
const added = async (path, text) => ({
  path,
  before: null,
  after: { blob: await blobs.put(Buffer.from(text)), mode: "100644" },
});
const steps = [await added("z", "last\n"), await added("long", "line\n".repeat(500)), await added("a", "first\n")];

test("whole diffs pass over a file that does not fit, and come in the order of their paths", async () => {
  const { diff, paths } = await wholeDiffs(steps, blobs, 1000);
  expect(paths).toEqual(["a", "z"]);
  expect(diff.match(/^\+\w+$/gm)).toEqual(["+first", "+last"]);
  expect((await wholeDiffs(steps, blobs, diff.length)).paths).toEqual(["z"]);
  expect(await wholeDiffs(steps, blobs, 0)).toEqual({ diff: "", paths: [] });
});

test("a short diff is cut where its room ends", async () => {
  const diff = await shortDiff(steps, blobs, 1000);
  expect([diff.length, diff.at(-1), diff.includes("+line"), diff.includes("+first")]).toEqual([1001, "…", true, false]);
});
