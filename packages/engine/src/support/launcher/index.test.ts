import { expect, test } from "vitest";
import { uniqueSleep } from "../../testing/sandboxes.ts";
import { launch } from "./index.ts";

const sh = (line, options = {}) =>
  launch({ program: "sh", args: ["-c", line], env: { PATH: process.env.PATH }, ...options });

test("programs run side by side with their own bytes, and one that is missing says so", async () => {
  const bytes = Buffer.alloc(5_000_000, "\xff\0a", "latin1");
  const [copied, refused, missing] = await Promise.all([
    sh("cat", { input: bytes }),
    sh("echo no >&2; exit 3", { input: bytes }),
    launch({ program: "no-such-program", args: [], env: {} }),
  ]);
  expect(bytes.equals(copied.output)).toBe(true);
  expect(refused).toMatchObject({ code: 3, errors: "no\n" });
  expect(missing).toMatchObject({ failure: expect.stringContaining("ENOENT") });
});

test("an abort, or input that fails, ends the program with its children", async () => {
  const { sleep, alive } = uniqueSleep();
  const stopper = new AbortController();
  const aborted = sh(`${sleep} & wait`, { signal: stopper.signal });
  await expect.poll(alive).toBeGreaterThan(0);
  stopper.abort(new Error("Enough."));
  await expect(aborted).rejects.toThrow("Enough.");

  async function* input() {
    yield "a";
    throw new Error("No more.");
  }
  await expect(sh(sleep, { input: input() })).rejects.toThrow("No more.");
  await expect.poll(alive).toBe(0);
});

test("a launcher that dies fails its programs and is replaced", async () => {
  expect(await sh("kill -KILL $PPID")).toMatchObject({ failure: expect.stringContaining("has ended") });
  expect(await sh("true")).toMatchObject({ code: 0 });
});
