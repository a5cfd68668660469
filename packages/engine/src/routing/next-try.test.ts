import { expect, test } from "vitest";
import { nextTry } from "./next-try.ts";

test("a long wait stops a watched task, with the way to go on", () => {
  const failure = { kind: "fatal", message: "It asks for a wait of 72 hours.", retryAfterMs: 72 * 3_600_000 };
  expect(nextTry(failure, { attempt: 1, isUnwatched: false })).toEqual({
    stop: "It asks for a wait of 72 hours. Resume after that, or use another key.",
  });
});

test("a spent quota stops unwatched work too, since no wait would help", () => {
  const failure = { kind: "fatal", message: "Add credit.", isExhausted: true };
  expect(nextTry(failure, { attempt: 1, isUnwatched: true })).toEqual({ stop: "Add credit." });
});
