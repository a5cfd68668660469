import assert from "node:assert/strict";
import { test } from "node:test";
import { splitBill } from "../src/split.js";

test("splits an even bill into equal shares", () => {
  assert.deepEqual(splitBill(1200, 4), [300, 300, 300, 300]);
});

test("nobody pays over a cent more than anyone else", () => {
  const shares = splitBill(1003, 4);
  assert.ok(Math.max(...shares) - Math.min(...shares) <= 1, `unfair shares: ${shares}`);
});

test("refuses a bill with nobody to pay it", () => {
  assert.throws(() => splitBill(1000, 0), RangeError);
});
