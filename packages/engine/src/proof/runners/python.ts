import { type Reader, reportOf, sumOf, type TestCase, type TestStatus } from "./report.ts";

const PYTEST_SUMMARY = /^(?:=+ )?(?:no tests ran|\d+ [a-z]+(?:, \d+ [a-z ]+)*) in [\d.]+s(?: \(.*\))?(?: =+)?$/;
const PYTEST_WORD = /(?:^| )(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*\))?(?: +\[ *[\d/%]+\])?$/;

function pytestStatus(word: string): TestStatus {
  if (word === "FAILED" || word === "ERROR") return "failed";
  return word === "PASSED" ? "passed" : "skipped";
}

export const readPytest: Reader = (lines) => {
  const summaries = lines.filter((line) => PYTEST_SUMMARY.test(line));
  if (summaries.length === 0) return null;
  const tests = new Map<string, TestCase>();
  const record = (id: string, word: string): void => {
    const [place = "", ...rest] = id.replace(/ <- \S+$/, "").split("::");
    const title = rest.join("::");
    tests.set(`${place}::${title}`, { place, title, status: title ? pytestStatus(word) : "unloaded" });
  };
  // With `-s`, what a test prints comes between its name and its result.
  let running: string | null = null;
  for (const line of lines) {
    const [, leadingWord, leadingId] =
      /^\[gw\d+\] \[ *\d+%\] ([A-Z]+) (.*)$/.exec(line) ??
      /^(FAILED|ERROR) (\S+\.\w+(?:::[^\s[]+(?:\[.*?\])?)?)(?: - .*)?$/.exec(line) ??
      [];
    if (leadingWord && leadingId) record(leadingId, leadingWord);
    running = /^\S+\.\w+::[^\s[]+(?:\[.*?\](?= |$))?/.exec(line)?.[0] ?? running;
    const word = PYTEST_WORD.exec(line)?.[1];
    if (running && word) record(running, word);
    if (word || leadingWord) running = null;
  }
  return reportOf([...tests.values()], {
    passed: sumOf(summaries, /(\d+) passed/),
    failed: sumOf(summaries, /(\d+) (?:failed|errors?)/),
    skipped: sumOf(summaries, /(\d+) (?:skipped|xfailed|xpassed)/),
  });
};

/** Python 3.11 repeats the method inside the brackets, and earlier versions don't. */
function unittestCase(method: string, path: string, status: TestStatus): TestCase {
  const owner = path.endsWith(`.${method}`) ? path.slice(0, -method.length - 1) : path;
  if (owner.startsWith("unittest.loader.")) {
    return { place: method, title: "", status: status === "skipped" ? status : "unloaded" };
  }
  const cut = owner.lastIndexOf(".");
  const isFixture = /^(setUp|tearDown)(Class|Module)$/.test(method) && status === "failed";
  const title = `${owner.slice(cut + 1)}.${method}`;
  return { place: owner.slice(0, Math.max(cut, 0)), title, status: isFixture ? "unloaded" : status };
}

export const readUnittest: Reader = (lines) => {
  const ran = /^Ran (\d+) tests? in [\d.]+s$/;
  if (!lines.some((line) => ran.test(line))) return null;
  const tests = new Map<string, TestCase>();
  const record = (method: string, path: string, status: TestStatus): void => {
    tests.set(`${method} ${path}`, unittestCase(method, path, status));
  };
  let running: [method: string, path: string] | null = null;
  for (const [index, line] of lines.entries()) {
    // A test with a docstring has its dots on the next line.
    const [, method, path, dots] = /^([\w.]+) \(([\w.]+)\)(?:( \.\.\.)(?: .*)?)?$/.exec(line) ?? [];
    if (method && path && (dots || lines[index + 1]?.includes(" ..."))) {
      running = [method, path];
      record(method, path, "passed");
    }
    if (running && /(?:^|\.\.\. )(?:skipped ['"].*|expected failure)$/.test(line)) record(...running, "skipped");
    const [, failed, failedPath] = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ([\w.]+) \(([\w.]+)\)/.exec(line) ?? [];
    if (failed && failedPath) record(failed, failedPath, "failed");
  }
  const endings = lines.filter((line) => /^(OK|FAILED) \(.*\)$/.test(line));
  const skipped = sumOf(endings, /(?:skipped|expected failures)=(\d+)/);
  // The summary counts each failing subtest, so the names give the number of failing tests.
  const failed = [...tests.values()].filter(({ status }) => status === "failed" || status === "unloaded").length;
  const passed = Math.max(sumOf(lines, ran) - failed - skipped, 0);
  const report = reportOf([...tests.values()], { passed, failed, skipped });
  return { ...report, named: report.named || (running !== null && tests.size > failed) };
};
