import { NESTED, nameOf, type TestCase, type TestReport, type TestStatus, tally } from "./runners/report.ts";

/** What is left of `tests` when each of `others` has cancelled one with the same key. Names can repeat. */
function subtract(tests: TestCase[], others: TestCase[], key: (test: TestCase) => string): TestCase[] {
  const counts = new Map<string, number>();
  for (const test of others) counts.set(key(test), (counts.get(key(test)) ?? 0) + 1);
  return tests.filter((test) => {
    const left = counts.get(key(test)) ?? 0;
    counts.set(key(test), left - 1);
    return left <= 0;
  });
}

function having(report: TestReport | null, ...statuses: TestStatus[]): TestCase[] {
  return report?.tests.filter(({ status }) => statuses.includes(status)) ?? [];
}

/** The names of the tests that fail `now` and did not fail `before`. */
export function newFailures(before: TestReport | null, now: TestReport | null): string[] {
  return subtract(having(now, "failed", "unloaded"), having(before, "failed", "unloaded"), nameOf).map(nameOf);
}

/** Whether `now` counts a failure that `before` lacks, by name or by number. */
export function failsMore(before: TestReport | null, now: TestReport | null): boolean {
  if (!now?.totals.failed) return false;
  return now.totals.failed > (before?.totals.failed ?? 0) || newFailures(before, now).length > 0;
}

/** The base's tests that don't run any more. A count is higher than its list where the runner gives only totals. */
export interface Losses {
  removed: string[];
  removedCount: number;
  skipped: string[];
  skippedCount: number;
  /** Tests that only the change has. A renamed test is one of these and one of `removed`. */
  addedCount: number;
}

function prefixesOf(name: string, separator: RegExp): string[] {
  return [...name.matchAll(separator)].map(({ index }) => name.slice(0, index));
}

function groupsOf(test: TestCase): string[] {
  return prefixesOf(nameOf(test), new RegExp(`${NESTED}|/`, "g"));
}

function lossesByTotals({ totals: before }: TestReport, now: TestReport | null): Losses {
  const { passed, failed, skipped } = now?.totals ?? tally([]);
  const fewer = Math.max(before.passed + before.failed - passed - failed, 0);
  const skippedCount = Math.max(skipped - before.skipped, 0);
  return { removed: [], removedCount: Math.max(fewer - skippedCount, 0), skipped: [], skippedCount, addedCount: 0 };
}

function unnamedSkips(report: TestReport | null): number {
  return report ? report.totals.skipped - tally(report.tests).skipped : 0;
}

export function lossesOf(before: TestReport, now: TestReport | null): Losses {
  if (!before.named || (now && !now.named)) return lossesByTotals(before, now);
  const [ranBefore, ranNow] = [having(before, "passed", "failed"), having(now, "passed", "failed")];
  const added = subtract(ranNow, ranBefore, nameOf);
  // A test that has gained subtests is now listed through them.
  const newGroups = new Set(added.flatMap(groupsOf));
  const gone = subtract(ranBefore, ranNow, nameOf).filter((test) => !newGroups.has(nameOf(test)));

  const skips = subtract(having(now, "skipped"), having(before, "skipped"), nameOf);
  // tape adds the reason to the name of a skipped test.
  const skippedNames = new Set(skips.map(nameOf).flatMap((name) => [name, ...prefixesOf(name, / /g)]));
  const skippedGroups = new Set(skips.map(nameOf));
  const isSkipped = (test: TestCase): boolean =>
    skippedNames.has(nameOf(test)) || groupsOf(test).some((group) => skippedGroups.has(group));
  const absent = gone.filter((test) => !isSkipped(test));
  // One that turns up in another file under the same title has only moved.
  const missing = subtract(absent, added, ({ title }) => title);

  // Some runners count a wholly skipped file's tests without naming them.
  const allSkipped = missing.length <= unnamedSkips(now) - unnamedSkips(before);
  const skipped = [...gone.filter(isSkipped), ...(allSkipped ? missing : [])].map(nameOf);
  const removed = allSkipped ? [] : missing.map(nameOf);
  const addedCount = added.length - (absent.length - missing.length);
  return { removed, removedCount: removed.length, skipped, skippedCount: skipped.length, addedCount };
}

/** Leaves out the tests whose names changed between two runs of the same tests, as with a date or a port in them. */
export function withStableNames(report: TestReport, again: TestReport | null): TestReport {
  if (!report.named || !again?.named || again.tests.length < report.tests.length) return report;
  const unstable = new Set(subtract(report.tests, again.tests, nameOf));
  return { ...report, tests: report.tests.filter((test) => !unstable.has(test)) };
}
