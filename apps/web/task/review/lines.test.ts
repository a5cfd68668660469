import { expect, test } from "vitest";
import { alignHunks, followLine, followRange, hunkAt, hunkKeys, textWithoutHunk } from "./lines.ts";

const hunk = (oldStart, oldLines, newStart, newLines) => ({ oldStart, oldLines, newStart, newLines });

const BEFORE = "a\nb\nc\nd\ne\nf\ng";
const AFTER = "new\nnew\na\nb\nC\nd\ng";
const HUNKS = [hunk(1, 0, 1, 2), hunk(3, 1, 5, 1), hunk(5, 2, 7, 0)];

test("a line follows what is added and removed above it, and a removed one goes to the line above the gap", () => {
  expect([1, 2, 3, 4, 5, 6, 7].map((line) => followLine(HUNKS, line))).toEqual([3, 4, 5, 6, 6, 6, 7]);
});

test("a range counts as changed only when a hunk touches its own lines", () => {
  const isChanged = (hunks, start, end) => followRange(hunks, { start, end }).isChanged;
  expect(followRange(HUNKS, { start: 1, end: 2 })).toEqual({ start: 3, end: 4, isChanged: false });
  expect([isChanged(HUNKS, 2, 3), isChanged(HUNKS, 4, 4), isChanged(HUNKS, 6, 7)]).toEqual([true, false, true]);
  const insertion = [hunk(3, 0, 3, 1)];
  expect([isChanged(insertion, 1, 2), isChanged(insertion, 2, 3), isChanged(insertion, 3, 4)]).toEqual([
    false,
    true,
    false,
  ]);
});

test("the current hunk is the one at the line, else the next, else the last", () => {
  expect([1, 2, 3, 5, 6, 7, 99].map((line) => hunkAt(HUNKS, line))).toEqual([0, 0, 1, 1, 2, 2, 2]);
});

test("a hunk slides to where it is drawn only when there is no doubt which it is", () => {
  expect(alignHunks([hunk(5, 0, 5, 3)], [hunk(4, 0, 4, 3)])).toEqual([hunk(4, 0, 4, 3)]);
  expect(alignHunks([hunk(5, 0, 5, 3)], [hunk(4, 1, 4, 4)])).toEqual([hunk(5, 0, 5, 3)]);
  expect(alignHunks([hunk(5, 1, 5, 1)], [hunk(9, 1, 9, 1)])).toEqual([hunk(5, 1, 5, 1)]);
});

test("each hunk can be taken out, and the others keep their keys", () => {
  expect(HUNKS.map((each) => textWithoutHunk(BEFORE, AFTER, each))).toEqual([
    "a\nb\nC\nd\ng",
    "new\nnew\na\nb\nc\nd\ng",
    "new\nnew\na\nb\nC\nd\ne\nf\ng",
  ]);
  const rest = [hunk(3, 1, 3, 1), hunk(5, 2, 5, 0)];
  expect(hunkKeys(rest, "a\nb\nC\nd\ng")).toEqual(hunkKeys(HUNKS, AFTER).slice(1));
  expect(hunkKeys(rest, "a\nb\nX\nd\ng")[0]).not.toBe(hunkKeys(HUNKS, AFTER)[1]);
});
