import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readTests } from "./index.ts";
import { nameOf } from "./report.ts";

// Jest, Mocha and tape are no dependencies of this project, so their output is read from recordings.
// The other runners run for real in ../runners.test.ts.
const sample = (name: string) => readFileSync(new URL(`samples/${name}.txt`, import.meta.url), "utf8");
const namesIn = (output: string) => readTests(output)?.tests.map((entry) => `${entry.status} ${nameOf(entry)}`);

test("names Jest's tests with their file and groups", () => {
  expect(namesIn(sample("jest"))).toEqual([
    "passed a.test.js > top",
    "passed a.test.js > group > adds",
    "failed a.test.js > group > breaks",
    "skipped a.test.js > group > later",
    "passed a.test.js > group > deep > slow",
    "passed c.test.js > other",
    "skipped c.test.js > some day",
    "unloaded bad.test.js",
  ]);
});

test("takes totals and failures from a Jest run that is not verbose", () => {
  expect(readTests(sample("jest-quiet"))).toMatchObject({ named: false, totals: { passed: 4, failed: 1, skipped: 2 } });
  expect(namesIn(sample("jest-quiet"))).toEqual(["unloaded bad.test.js", "failed a.test.js > group > breaks"]);
});

test("names Mocha's tests, and does not count a failure's details again", () => {
  expect(namesIn(sample("mocha"))).toEqual([
    "passed top",
    "passed group > adds",
    "failed group > breaks",
    "skipped group > later",
    "passed group > deep > slow",
  ]);
});

test("gathers tape's assertions into tests, whose names may repeat", () => {
  expect(namesIn(sample("tape"))).toEqual([
    "passed adds",
    "failed breaks",
    "skipped off",
    "skipped why not here",
    "skipped later",
    "skipped adds",
    "skipped some day",
  ]);
});

test("reads a tape run that threw before its summary", () => {
  expect(namesIn("TAP version 13\n# adds\nok 1 should be equal\n# throws\nError: no\n")).toEqual(["passed adds"]);
});

test("reads plain TAP, and not the TAP that a failure quotes", () => {
  const output =
    "1..3\nok 1 first\nnot ok 2 second\n  ---\n  actual: |\n    ok 1 quoted\n  ...\nok 3 third # skip later\n";
  expect(namesIn(output)).toEqual(["passed first", "failed second", "skipped third"]);
});

test("adds up a chain of runners, whatever its line endings", () => {
  const chain = `lint: 0 problems\n${sample("tape")}\n> next\n${sample("mocha")}`.replaceAll("\n", "\r\n");
  expect(readTests(chain)).toMatchObject({ named: true, totals: { passed: 4, failed: 2, skipped: 6 } });
});

test("recognises nothing in the output of a linter or a script", () => {
  expect(readTests("ok\n✔ all good\n3 problems (3 errors)\nFAIL\n")).toBeNull();
});
