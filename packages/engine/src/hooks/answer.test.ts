import { expect, test } from "vitest";
import { z } from "zod";
import { readAnswer } from "./answer.ts";

test("an answer that is nested without end is refused in words", () => {
  const input = JSON.parse("[".repeat(100_000) + "]".repeat(100_000));
  const call = { point: "step:before", data: { input: [] } };
  expect(() => readAnswer({ data: { input } }, call, { input: z.json() })).toThrow("nested over 100 deep");
});
