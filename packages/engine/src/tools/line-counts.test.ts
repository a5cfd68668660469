import { diffLines } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { countLines } from "./line-counts.ts";

test("the counts equal those of a full line diff", () => {
  const text = fc.string({ unit: fc.constantFrom("a\n", "b\n", "c\r\n", "d", "\n"), maxLength: 20 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const sum = (side: "added" | "removed") =>
        diffLines(before, after).reduce((total, part) => total + (part[side] ? part.count : 0), 0);
      expect(countLines(Buffer.from(before), Buffer.from(after))).toEqual({
        added: sum("added"),
        removed: sum("removed"),
      });
    }),
    { numRuns: 500 },
  );
});
