import { expect, test } from "vitest";
import { createSealer } from "./sealing.ts";

const sealer = createSealer("a made-up secret of thirty-two characters");

test("a sealed value shows nothing, differs each time, and opens", () => {
  const [first, second] = [sealer.seal("made-up key", "owner"), sealer.seal("made-up key", "owner")];
  expect(first.includes("made-up")).toBe(false);
  expect(first.equals(second)).toBe(false);
  expect(sealer.open(first, "owner")).toBe("made-up key");
});

test("it does not open for another secret or owner, or once altered or cut", () => {
  const sealed = sealer.seal("made-up key", "owner");
  const altered = Buffer.from(sealed);
  altered[altered.length - 1] ^= 1;
  expect([
    createSealer("another secret").open(sealed, "owner"),
    sealer.open(sealed, "other"),
    sealer.open(altered, "owner"),
    sealer.open(sealed.subarray(0, 20), "owner"),
  ]).toEqual([null, null, null, null]);
});
