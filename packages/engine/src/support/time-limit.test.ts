import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { withTimeLimit } from "./time-limit.ts";

test("the limit outlasts a garbage collection", async () => {
  const signal = withTimeLimit(new AbortController().signal, 50);
  const aborted = once(signal, "abort");
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
  await aborted;
  expect(signal.reason.name).toBe("TimeoutError");
});
