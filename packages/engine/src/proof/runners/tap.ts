import { NESTED, outline, type Reader, sumOf, type TestCase, type TestStatus, tally, withoutGroups } from "./report.ts";

const POINT = /^( *)(not )?ok \d+(?: -)?(?: (.*))?$/;
const DIRECTIVE = /(?:^| )# (?:skip|todo)\b.*$/i;
const SCRIPT = /^\S+\.[cm]?[jt]sx?$/;
const TAPE_SUMMARY = /^# pass {2}\d+$/;

/** node:test reports a file that could not load as one failing test with the file's name. */
function nodeTest(title: string, status: TestStatus): TestCase {
  return { place: "", title, status: status === "failed" && SCRIPT.test(title) ? "unloaded" : status };
}

function pointStatus(not: string | undefined, text: string): TestStatus {
  if (DIRECTIVE.test(text)) return "skipped";
  return not ? "failed" : "passed";
}

/** A failure's details may quote anything, TAP included. */
function withoutDetails(lines: string[]): string[] {
  let end: string | null = null;
  return lines.filter((line, index) => {
    if (end === null && /^ +---$/.test(line) && POINT.test(lines[index - 1] ?? "")) end = line.replace("---", "...");
    const keep = end === null;
    if (line === end) end = null;
    return keep;
  });
}

function readPoints(lines: string[]): TestCase[] {
  const subtests = outline();
  const tests = lines.flatMap((line) => {
    const [, depth = "", subtest] = /^( *)# Subtest: (.*)$/.exec(line) ?? [];
    if (subtest) subtests.open(depth.length, subtest);
    const [point, indent = "", not, text = ""] = POINT.exec(line) ?? [];
    if (!point) return [];
    const leaf = text.replace(DIRECTIVE, "").replace(/ # time=\S+$/, "");
    return [nodeTest(subtests.title(indent.length, leaf).replace(/\\([#\\])/g, "$1"), pointStatus(not, text))];
  });
  return withoutGroups(tests, NESTED);
}

/** tape's points are assertions. The test is the comment above them. */
function readTapeTests(lines: string[]): TestCase[] {
  const groups: { title: string; statuses: TestStatus[] }[] = [];
  for (const line of lines) {
    const [comment, directive, title = ""] = /^# (SKIP |TODO )?(.*)$/.exec(line) ?? [];
    if (comment) groups.push({ title, statuses: directive ? ["skipped"] : [] });
    const [point, , not, text = ""] = POINT.exec(line) ?? [];
    if (point) groups.at(-1)?.statuses.push(pointStatus(not, text));
  }
  return groups.flatMap(({ title, statuses }) => {
    const status = (["failed", "passed", "skipped"] as const).find((candidate) => statuses.includes(candidate));
    return status ? [{ place: "", title, status }] : [];
  });
}

function isTape(lines: string[]): boolean {
  if (lines.some((line) => TAPE_SUMMARY.test(line))) return true;
  // A tape run that throws prints no summary.
  return /^# (?!Subtest)/.test(lines[1] ?? "") && lines.some((line) => /^(not )?ok \d+ [^-]/.test(line));
}

function splitStreams(lines: string[]): string[][] {
  const streams: string[][] = [[]];
  for (const line of lines) {
    if (/^TAP version \d+$/.test(line)) streams.push([]);
    streams.at(-1)?.push(line);
  }
  return streams.filter((stream) => stream.some((line) => /^(TAP version \d+|1\.\.\d+)$/.test(line)));
}

/** TAP from node:test, tape, node-tap, bats and the like. */
export const readTap: Reader = (lines) => {
  const streams = splitStreams(lines).map(withoutDetails);
  if (streams.length === 0) return null;
  const tests = streams.flatMap((stream) => (isTape(stream) ? readTapeTests(stream) : readPoints(stream)));
  return { tests, totals: tally(tests), named: true };
};

/** node:test's `spec` reporter, its default from Node 23 on. */
export const readNodeSpec: Reader = (lines) => {
  if (!lines.some((line) => /^ℹ tests \d+$/.test(line))) return null;
  const suites = outline();
  const results: TestCase[] = [];
  let repeating = false;
  for (const line of lines) {
    if (line === "✖ failing tests:") repeating = true;
    if (/^> \S/.test(line)) repeating = false;
    const [, indent = "", mark, text = ""] = /^( *)([▶✔✖﹣⚠]) (.*)$/.exec(line) ?? [];
    if (!mark || repeating) continue;
    const [timed, leaf = "", note] = /^(.*) \([\d.]+ms\)( # .*)?$/.exec(text) ?? [];
    if (!timed && mark === "▶") suites.open(indent.length, text);
    if (!timed || mark === "▶") continue;
    const status = note || mark === "﹣" ? "skipped" : mark === "✔" ? "passed" : "failed";
    results.push(nodeTest(suites.title(indent.length, leaf), status));
  }
  const tests = withoutGroups(results, NESTED);
  if (tests.length > 0) return { tests, totals: tally(tests), named: true };
  const count = (words: string): number => sumOf(lines, new RegExp(`^ℹ (?:${words}) (\\d+)$`));
  const totals = { passed: count("pass"), failed: count("fail|cancelled"), skipped: count("skipped|todo") };
  return { tests, totals, named: totals.passed === 0 };
};
