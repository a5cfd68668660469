import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{apps,packages,e2e,scripts}/**/*.test.ts"],
    exclude: ["**/node_modules/**", "**/.next/**"],
    // Tests start real processes, which is slow on a busy machine. No test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
    // One more than two cores, since a test often waits on a process or a timer.
    maxWorkers: 3,
  },
});
