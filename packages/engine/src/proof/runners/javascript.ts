import {
  NESTED,
  outline,
  type Reader,
  reportOf,
  sumOf,
  type TestCase,
  type TestStatus,
  type Totals,
} from "./report.ts";

function totalsIn(summaries: string[]): Totals {
  return {
    passed: sumOf(summaries, /(\d+) pass(?:ed|ing)/),
    failed: sumOf(summaries, /(\d+) fail(?:ed|ing)/),
    skipped: sumOf(summaries, /(\d+) (?:skipped|todo|pending)/),
  };
}

const VITEST_NOTES = /(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/;

export const readVitest: Reader = (lines) => {
  const summaries = lines.filter((line) => /^ +Tests {2}(no tests|\d+ \w+.*\(\d+\))$/.test(line));
  if (summaries.length === 0) return null;
  const listed: TestCase[] = [];
  const failures: TestCase[] = [];
  for (const line of lines) {
    const [, mark, place = "", text = ""] = /^ ([✓×↓□]) +(.+?\.\w+)(?::\d+:\d+)? > (.*)$/.exec(line) ?? [];
    const status = mark === "✓" ? "passed" : mark === "×" ? "failed" : "skipped";
    if (mark) listed.push({ place, title: text.replace(VITEST_NOTES, ""), status });
    const [failure, file = "", title = ""] = /^ FAIL +(.+?\.\w+)(?: > (.*)| \[ .* \])$/.exec(line) ?? [];
    if (failure) failures.push({ place: file, title, status: title ? "failed" : "unloaded" });
  }
  const failuresAreListed = listed.some(({ status }) => status === "failed");
  const unlisted = failures.filter(({ status }) => status === "unloaded" || !failuresAreListed);
  return reportOf([...listed, ...unlisted], totalsIn(summaries));
};

export const readJest: Reader = (lines) => {
  const summaries = lines.filter((line) => /^Tests: +.*\d+ total$/.test(line));
  if (summaries.length === 0) return null;
  const tests: TestCase[] = [];
  const suites = outline();
  const explained = new Map<string, TestCase>();
  let place = "";
  let section: "list" | "details" | "repeats" = "details";
  for (const line of lines) {
    if (line === "Summary of all failing tests") section = "repeats";
    if (summaries.includes(line)) section = "details";
    if (section === "repeats") continue;
    const [, file] = /^ ?(?:PASS|FAIL) +(.*?)(?: \([\d.]+ m?s.*\))?$/.exec(line) ?? [];
    if (file) [place, section] = [file.replace(/^\.\//, ""), "list"];
    if (line === "  ● Test suite failed to run") tests.push({ place, title: "", status: "unloaded" });
    const [, failure] = /^ {2}● (?!Console$|Test suite failed to run$)(.*)$/.exec(line) ?? [];
    if (failure)
      explained.set(`${place} ${failure}`, { place, title: failure.replaceAll(" › ", NESTED), status: "failed" });
    if (line === "" || line.startsWith("  ● ")) section = "details";
    const [, indent, text = ""] = /^( {2,})(.*)$/.exec(line) ?? [];
    if (section !== "list" || !indent) continue;
    const [, mark, leaf = ""] = /^([✓✕]|○ skipped|✎ todo) (.*?)(?: \(\d+ m?s\))?$/.exec(text) ?? [];
    const status = mark === "✓" ? "passed" : mark === "✕" ? "failed" : "skipped";
    if (mark) tests.push({ place, title: suites.title(indent.length, leaf), status });
    else suites.open(indent.length, text);
  }
  const failuresAreListed = tests.some(({ status }) => status === "failed");
  const totals = totalsIn(summaries);
  return reportOf(failuresAreListed || totals.failed === 0 ? tests : [...tests, ...explained.values()], totals);
};

function mochaStatus(mark: string): TestStatus {
  if (mark === "-") return "skipped";
  return mark.endsWith(")") ? "failed" : "passed";
}

/** Mocha's `spec` reporter, its default. The others give totals. */
export const readMocha: Reader = (lines) => {
  const isSummary = (line: string): boolean => /^ {2}\d+ (passing \(\w+\)|pending|failing)$/.test(line);
  const summaries = lines.filter(isSummary);
  if (!summaries.some((line) => line.includes("passing"))) return null;
  const tests: TestCase[] = [];
  const suites = outline();
  let inList = true;
  for (const line of lines) {
    // What follows a summary is its failures again, up to the next script's banner.
    if (/^ {2}\d+ failing$/.test(line)) inList = false;
    if (/^> \S/.test(line)) inList = true;
    const [, indent, text = ""] = /^((?: {2})+)(\S.*)$/.exec(line) ?? [];
    if (!inList || !indent || isSummary(line)) continue;
    const [, mark, leaf = ""] = /^([✔✓-]|\d+\)) (.*?)(?: \(\d+ms\))?$/.exec(text) ?? [];
    if (mark) tests.push({ place: "", title: suites.title(indent.length, leaf), status: mochaStatus(mark) });
    else suites.open(indent.length, text);
  }
  return reportOf(tests, totalsIn(summaries));
};
