import { expect, test } from "vitest";
import { withRows } from "./batch-rows.ts";

test("a task that has gone on after an error no longer shows it", () => {
  const error = { code: "budget_exceeded", message: "The budget is spent.", recoverable: true };
  const tasks = ["error", "executing", "complete"].map((status) => ({ status, error }));
  expect(withRows({ tasks }).tasks.map((row) => row.error)).toEqual([error, null, null]);
});
