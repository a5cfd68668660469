import { expect, test } from "vitest";
import { foldOutput, NO_OUTPUT, textSince } from "../log/output.ts";
import { highlight } from "./highlight.ts";

const colourOf = (line) => Number(/^.\[(\d+)m/.exec(highlight(line, { startsLine: true }))?.[1] ?? 0);

test.each([
  ["ok 1 - adds", 32],
  ["    not ok 2 - adds", 31],
  ["# fail 1", 31],
  ["# fail 0", 0],
  ["Tests:       1 failed, 3 passed, 4 total", 31],
  ["===== 4 passed in 0.1s =====", 32],
  ["test result: ok. 3 passed; 0 failed", 32],
  ["src/a.ts(1,2): error TS2322: Type", 31],
  ["warning: unused variable", 33],
  ["- an item of a list", 0],
  ["okay then", 0],
])("%s has colour %i", (line, colour) => {
  expect(colourOf(line)).toBe(colour);
});

test("a diff is coloured, but not the rest of a line, nor text with colours of its own", () => {
  expect(highlight("@@ -1 +1 @@\n-a\n+b", { startsLine: true })).toContain("\x1b[31m-a\x1b[39m\n\x1b[32m+b");
  expect(highlight("ok then", { startsLine: false })).toBe("ok then");
  expect(highlight("\x1b[35m\nok 1", { startsLine: true })).toBe("\x1b[35m\nok 1");
  expect(highlight("\x1b[35ma\x1b[0m\nok 1", { startsLine: true })).toBe("\x1b[35ma\x1b[0m\n\x1b[32mok 1\x1b[39m");
});

test("a terminal gets only what it has not shown, and only the end of too much", () => {
  const add = (output, text) => foldOutput(output, { type: "command_output", commandId: "a", text });
  const started = foldOutput(NO_OUTPUT, { type: "command_started", commandId: "a", source: "agent", command: "count" });
  const early = add(started, "first\n");
  const late = Array.from({ length: 10_000 }, (_, count) => `${count}\n`).reduce(add, early);
  const [shown, last] = [early, late].map(({ channels }) => channels.agent.last);
  expect(textSince(null, shown, 1000)).toMatch(/count.*\nfirst\n$/);
  expect(textSince(shown, last, 1e6)).toMatch(/^0\n1\n[\d\n]*9999\n$/);
  expect(textSince(shown, last, 10)).toBe("9998\n9999\n");
});
