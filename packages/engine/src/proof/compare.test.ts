import { expect, test } from "vitest";
import { lossesOf, newFailures } from "./compare.ts";
import { type TestReport, type TestStatus, tally } from "./runners/report.ts";

const STATUSES: Record<string, TestStatus> = { "+": "passed", "!": "failed", "-": "skipped", "?": "unloaded" };

/** Each entry is a status mark, then `place:title` or a title. */
function report(...entries: string[]): TestReport {
  const tests = entries.map((entry) => {
    const [title = "", place = ""] = entry.slice(1).split(":").reverse();
    return { place, title, status: STATUSES[entry.charAt(0)] ?? "passed" };
  });
  return { tests, totals: tally(tests), named: true };
}

test.each([
  ["one of two tests with the same name goes", ["+a", "+a"], ["+a"], ["a"], []],
  ["a failing test goes", ["+a", "!b"], ["+a"], ["b"], []],
  ["a test is renamed", ["+a"], ["+b"], ["a"], []],
  ["a test moves to another file", ["+x:a"], ["+y:a"], [], []],
  ["a test goes while its namesake in another file stays", ["+x:a", "+y:a"], ["+y:a"], ["x > a"], []],
  ["a test is skipped", ["+a"], ["-a"], [], ["a"]],
  ["a test is skipped with a reason after its name", ["+a"], ["-a too slow"], [], ["a"]],
  ["a group is skipped", ["+g > a", "+g > b"], ["-g"], [], ["g > a", "g > b"]],
  ["a test gains subtests", ["+a"], ["+a > b"], [], []],
  ["a test stays skipped, and a new one starts skipped", ["-a"], ["-a", "-b"], [], []],
  ["a file that could not load now does", ["?x:"], ["+x:a"], [], []],
])("losses when %s", (_, before, now, removed, skipped) => {
  expect(lossesOf(report(...before), report(...now))).toMatchObject({ removed, skipped });
});

test("every test is lost when the check reports none any more", () => {
  expect(lossesOf(report("+a", "+b"), null).removed).toEqual(["a", "b"]);
});

test("missing tests count as skipped when the totals show that many more skips", () => {
  const now = { ...report("+a"), totals: { passed: 1, failed: 0, skipped: 1 } };
  expect(lossesOf(report("+a", "+b"), now)).toMatchObject({ removed: [], skipped: ["b"] });
});

test("totals stand in where either side has no names", () => {
  const now = { tests: [], totals: { passed: 1, failed: 0, skipped: 1 }, named: false };
  expect(lossesOf(report("+a", "+b", "+c", "+d"), now)).toMatchObject({ removedCount: 2, skippedCount: 1 });
});

test("a second failure under an old failure's name is new", () => {
  expect(newFailures(report("!a", "+a"), report("!a", "!a"))).toEqual(["a"]);
});
