import fc from "fast-check";
import { expect, test } from "vitest";
import { splitHunks, withoutHunk } from "./hunks.ts";

const File = fc
  .array(fc.constantFrom("a\n", "b\n", "a\r\n", "\n", "\xe9\n", "c"), { maxLength: 30 })
  .map((lines) => Buffer.from(lines.join(""), "latin1"));

test("dropping every hunk, the last first, gives back the old bytes", () => {
  fc.assert(
    fc.property(File, File, (before, after) => {
      const left = splitHunks(before, after).reduceRight((bytes, hunk) => withoutHunk(before, bytes, hunk), after);
      expect(left.toString("latin1")).toBe(before.toString("latin1"));
    }),
  );
});

test("changes with a line between them are hunks of their own", () => {
  expect(splitHunks(Buffer.from("a\nb\nc\nd\n"), Buffer.from("A\nb\nd\ne\n"))).toEqual([
    { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1 },
    { oldStart: 3, oldLines: 1, newStart: 3, newLines: 0 },
    { oldStart: 5, oldLines: 0, newStart: 4, newLines: 1 },
  ]);
});
