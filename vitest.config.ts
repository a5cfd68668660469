import { defineConfig } from "vitest/config";

/** These need a fresh process: one sets a proxy before the first request, and three hold a whole server in theirs. */
const ALONE = ["packages/engine/src/models/network.test.ts", "e2e/{day,simulation,windows}.test.ts"];
/** It takes minutes, so only `npm run test:day` runs it. */
const LONG = process.env.PROOFLOOP_TEST_DAY ? [] : ["e2e/day.test.ts"];
const BUILT = ["**/node_modules/**", "**/.next/**"];

export default defineConfig({
  test: {
    // Projects start in the order of their names, so the short unit tests come last and fill the gaps.
    projects: [
      { extends: true, test: { name: "alone", include: ALONE, exclude: [...BUILT, ...LONG] } },
      // Other files take turns in one process, so that the libraries are loaded once and not for each file.
      {
        extends: true,
        test: { name: "e2e", include: ["e2e/**/*.test.ts"], exclude: [...BUILT, ...ALONE], isolate: false },
      },
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{apps,packages,scripts}/**/*.test.ts"],
          exclude: [...BUILT, ...ALONE],
          isolate: false,
        },
      },
    ],
    // Tests start real processes, which is slow on a busy machine. No test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most polls ask a server or a page, and each look takes time from the work that is waited for.
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 150 } },
    // One more than two cores, since a test often waits on a process or a timer.
    maxWorkers: 3,
  },
});
