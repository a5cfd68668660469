import { type Reader, reportOf, sumOf, type TestCase, tally, withoutGroups } from "./report.ts";

export const readGo: Reader = (lines) => {
  const results: TestCase[] = [];
  let unplaced: TestCase[] = [];
  for (const line of lines) {
    const [, word, title] = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/.exec(line) ?? [];
    const status = word === "PASS" ? "passed" : word === "FAIL" ? "failed" : "skipped";
    if (title) unplaced.push({ place: "", title, status });
    const [, outcome, place] = /^(ok {2}|FAIL)\t(\S+)/.exec(line) ?? [];
    if (!place) continue;
    const unexplained = outcome === "FAIL" && !unplaced.some((test) => test.status === "failed");
    if (unexplained) unplaced.push({ place, title: "", status: "unloaded" });
    for (const test of unplaced) results.push({ ...test, place });
    unplaced = [];
  }
  if (results.length === 0) return null;
  const tests = withoutGroups(results, "/");
  return { tests, totals: tally(tests), named: lines.some((line) => line.startsWith("=== RUN")) };
};

export const readCargo: Reader = (lines) => {
  const summaries = lines.filter((line) => /^test result: \w+\. \d+ passed;/.test(line));
  if (summaries.length === 0) return null;
  const tests = lines.flatMap((line): TestCase[] => {
    const [, name, word] = /^test (.+?) \.\.\. (ok|FAILED|ignored)\b/.exec(line) ?? [];
    if (!name) return [];
    // A documentation test is named by its line, which any edit above it moves.
    const title = name.replace(/ \(line \d+\)/, "").replace(/ - should panic$/, "");
    return [{ place: "", title, status: word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped" }];
  });
  return reportOf(tests, {
    passed: sumOf(summaries, /(\d+) passed/),
    failed: sumOf(summaries, /(\d+) failed/),
    skipped: sumOf(summaries, /(\d+) ignored/),
  });
};
