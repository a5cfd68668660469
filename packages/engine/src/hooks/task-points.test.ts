import { expect, test } from "vitest";
import { settle } from "../core/settle.ts";
import { Problem } from "../protocol/index.ts";
import { temporaryFolder } from "../testing/folders.ts";
import { runStarted } from "../testing/runs.ts";
import { Modules } from "./modules/index.ts";
import { runTaskHooks } from "./task-points.ts";

/** What is appended when a task completes and its memory can't be written. */
async function completionWith(error: Error) {
  const { state } = settle(null, [runStarted({ options: { repo: "/repository" } })], 0);
  const files = new Map([["a", { path: "a", additions: 1, deletions: 0 }]]);
  const appended = [];
  await runTaskHooks(
    { point: "task:complete" },
    {
      state: { ...state, files },
      parts: { store: { memory: { learn: () => Promise.reject(error) } } },
      modules: new Modules(temporaryFolder()),
      record: { commit: async (...events) => appended.push(...events) },
      signal: new AbortController().signal,
    },
  );
  return appended;
}

test("a fault of the memory is reported and the task completes, but an outage is left to the next lease", async () => {
  expect(await completionWith(new Error("Too long."))).toMatchObject([
    { report: { name: "memory", source: "builtin", outcome: "failed", message: "Too long." } },
    { type: "hooks_passed" },
    { type: "run_completed" },
  ]);
  await expect(completionWith(new Problem("unavailable", "Away."))).rejects.toThrow("Away.");
});
