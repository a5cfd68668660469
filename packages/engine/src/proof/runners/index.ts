import { readCargo, readGo } from "./compiled.ts";
import { readJest, readMocha, readVitest } from "./javascript.ts";
import { readPytest, readUnittest } from "./python.ts";
import { addTotals, type TestReport } from "./report.ts";
import { readNodeSpec, readTap } from "./tap.ts";

const READERS = [readTap, readNodeSpec, readVitest, readJest, readMocha, readPytest, readUnittest, readGo, readCargo];

/** Bounds the work of the readers' patterns on output such as a minified bundle. */
const MAX_LINE_LENGTH = 1000;

/** The tests in a check's output, which may come from several runners. Null when no runner is recognised. */
export function readTests(output: string): TestReport | null {
  const lines = output.split("\n").map((line) => line.slice(0, MAX_LINE_LENGTH).trimEnd());
  const reports = READERS.flatMap((read) => read(lines) ?? []);
  if (reports.length === 0) return null;
  return {
    tests: reports.flatMap(({ tests }) => tests),
    totals: addTotals(reports.map(({ totals }) => totals)),
    named: reports.every(({ named }) => named),
  };
}
