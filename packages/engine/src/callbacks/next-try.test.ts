import { expect, test } from "vitest";
import { nextTryMs } from "./next-try.ts";

const after = (attempts, failure = {}, ageMs = 0) => nextTryMs({ attempts, ageMs }, { cause: "", ...failure });

test.each([
  [1, 1000],
  [4, 8000],
  [2000, 600_000],
])("the waits after attempt %i are spread just below %i ms", (attempts, most) => {
  const waits = new Set(Array.from({ length: 50 }, () => after(attempts, { status: 503, retryAfter: "soon" })));
  expect(waits.size).toBeGreaterThan(1);
  expect([...waits].filter((wait) => wait < most * 0.8 || wait > most)).toEqual([]);
});

test("a receiver can ask for a longer wait, of an hour at most, and not for a shorter one", () => {
  expect(after(1, { status: 429, retryAfter: "120" })).toBe(120_000);
  expect(after(1, { status: 503, retryAfter: "Fri, 01 Jan 2100 00:00:00 GMT" })).toBe(3600_000);
  expect(after(4, { status: 503, retryAfter: "0" })).toBeGreaterThan(6000);
});

test("a letter is given up after a day, or when its receiver is gone for good", () => {
  expect([after(200, {}, 24 * 3600_000), after(1, { status: 410 })]).toEqual([null, null]);
  expect(after(1, { status: 404 })).not.toBeNull();
});
