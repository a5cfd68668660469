import { isFailure, type TestReport } from "./runners/report.ts";

/** Ways to fail that say little about behaviour: code that can't be imported or compiled, and a coverage threshold. */
export const SYMPTOMS = ["import", "coverage"] as const;
export type Symptom = (typeof SYMPTOMS)[number];

const CANNOT_LOAD =
  /Cannot find (module|package)|does not provide an export named|Named export .{0,200} not found|Failed to (resolve import|load url)|ImportError|ModuleNotFoundError|error TS\d+|error\[E\d+\]|\[(build|setup) failed\]/;

const LOW_COVERAGE =
  /does not meet .{0,200}threshold|coverage threshold for \w+ .{0,200} not met|Required test coverage of .{0,200} not reached|Coverage failure: total of/;

export function symptomOf(output: string, report: TestReport | null): Symptom | null {
  const failures = report?.tests.filter(isFailure) ?? [];
  if (failures.some(({ status }) => status === "failed")) return null;
  if (failures.length === 0 && report && report.totals.failed > 0) return null;
  if (CANNOT_LOAD.test(output)) return "import";
  return report && failures.length === 0 && LOW_COVERAGE.test(output) ? "coverage" : null;
}
