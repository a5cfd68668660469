import type { TestContext } from "vitest";

/** Skips the test, saying why, when the machine lacks a part. `.ci/run` installs every part and allows no skip. */
export function needs(context: TestContext, part: string, present: boolean): void {
  if (present) return;
  if (process.env.PROOFLOOP_TEST_NO_SKIP) throw new Error(`This test needs ${part}, and skipping is not allowed.`);
  process.stderr.write(`Skipped "${context.task.name}": it needs ${part}.\n`);
  context.skip(`needs ${part}`);
}
