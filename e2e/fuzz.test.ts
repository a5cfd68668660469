import { isProblem } from "@proofloop/engine/protocol";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Unreadable } from "../packages/engine/src/context/authored/text.ts";
import { PARSERS } from "./fuzz/parsers.ts";
import { slipped, swell, swellings } from "./fuzz/spoil.ts";

const seed = Number(process.env.PROOFLOOP_TEST_SEED ?? 1);
const RUNS = Number(process.env.PROOFLOOP_TEST_RUNS ?? 20);
const SWOLLEN_CHARACTERS = Number(process.env.PROOFLOOP_TEST_CHARACTERS ?? 3000);
const LONGEST_MESSAGE = 25_000;

describe.each(Object.entries(PARSERS))(`%s (PROOFLOOP_TEST_SEED=${seed})`, (_name, { sample, read }) => {
  async function refusalOf(text) {
    try {
      await read(text);
      return "";
    } catch (error) {
      if (isProblem(error) || error instanceof Unreadable) return error.message;
      throw error;
    }
  }

  async function isReadOrRefused(text) {
    const message = await refusalOf(text);
    expect(message.length).toBeLessThan(LONGEST_MESSAGE);
    expect(message).not.toMatch(/call stack|Cannot read prop|is not a function|Invalid string length/);
  }

  test("is read, and with slips or a swelling it is read or refused in words", async () => {
    expect(await refusalOf(sample)).toBe("");
    await fc.assert(fc.asyncProperty(slipped(sample), isReadOrRefused), { seed, numRuns: RUNS });
    const swollen = fc.asyncProperty(swellings(sample), (how) => isReadOrRefused(swell(how, SWOLLEN_CHARACTERS)));
    await fc.assert(swollen, { seed, numRuns: Math.ceil(RUNS / 5), endOnFailure: true });

    const [, before = "", after = sample] = /^(.*?[:=] ?)(.*)$/s.exec(sample) ?? [];
    for (const value of ["[".repeat(8000) + "]".repeat(8000), "a".repeat(600_000)])
      await isReadOrRefused(before + value + after);
  });
});
