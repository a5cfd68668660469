import { execFileSync } from "node:child_process";
import { assetPath } from "@proofloop/engine/assets";
import { report } from "./report.ts";
import { median } from "./stopwatch.ts";

const ROUNDS = 30;
const HELP_GOAL_MS = 200;

function timeNode(...args: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, args, { env: {} });
  return performance.now() - start;
}

// In turns, so that a busy moment costs both alike.
const rounds = Array.from({ length: ROUNDS }, () => ({
  help: timeNode(assetPath("dist", "cli.js"), "--help"),
  bare: timeNode("-e", ""),
}));

console.log(`\nThe command, from its start to its exit (medians of ${ROUNDS})`);
report({
  name: "proofloop --help, ms",
  figure: median(rounds.map(({ help }) => help)),
  baseline: ['node -e ""', median(rounds.map(({ bare }) => bare))],
  goal: HELP_GOAL_MS,
});
