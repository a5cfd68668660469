/** Each captures the percentage of a whole run: of lines where the tool gives that, else of statements. */
const TOTALS = [
  // node --test, whose first column is lines.
  /^(?:[#ℹ] )?all files *\| *([\d.]+) *\|/gm,
  // The table of istanbul, which nyc, c8, Jest and Vitest print. Its last number is lines.
  /^ *All files *(?:\| *[\d.]+ *){1,3}\| *([\d.]+) *\|[ |]*$/gm,
  // The same tools' text-summary.
  /^Lines +: ([\d.]+)% \(/gm,
  // coverage.py and pytest-cov.
  /^TOTAL(?: +\d+){2,4} +([\d.]+)% *$/gm,
  // go tool cover -func.
  /^total:\s+\(statements\)\s+([\d.]+)%/gm,
];
const GO_PACKAGE = /\bcoverage: ([\d.]+)% of statements/g;
const CUT = /^\[\d+ (characters|bytes) cut\]$/m;

function percentages(output: string, pattern: RegExp): number[] {
  return [...output.matchAll(pattern)].map(([, percent]) => Number(percent)).filter((percent) => percent <= 100);
}

function reportedIn(output: string): number[] {
  const totals = TOTALS.flatMap((pattern) => percentages(output, pattern));
  // The least covered package may be in the part that was cut.
  return totals.length > 0 || CUT.test(output) ? totals : percentages(output, GO_PACKAGE);
}

/** From 0 to 1. Reports don't say how much code each stands for, so of several the lowest counts. */
export function coverageIn(outputs: string[]): number | undefined {
  const reported = outputs.flatMap(reportedIn);
  // Plain division would make 57.3% a hair less than the 0.573 of a condition.
  return reported.length > 0 ? Number((Math.min(...reported) / 100).toFixed(10)) : undefined;
}
