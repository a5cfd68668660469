import { expect, onTestFinished, test, vi } from "vitest";
import { createProgress } from "./progress.ts";

const failed = {
  id: "1",
  name: "fox",
  title: "a",
  status: "error",
  error: { code: "stuck", message: "\x1b]0;x\x07\nb" },
};
const batch = { tasks: [failed, { id: "2", status: "executing" }], tokensUsed: 1500, cost: 0.25 };
const LINE = '[1/2] error fox "a": stuck: ]0;x b\n';

function shownOn(terminal) {
  vi.stubEnv("TERM", "xterm");
  onTestFinished(() => void vi.unstubAllEnvs());
  const pieces = [];
  const progress = createProgress({ ...terminal, write: (piece) => pieces.push(piece) });
  progress.show(batch);
  progress.show(batch);
  progress.rest();
  return pieces.join("");
}

test("a pipe gets one plain line for each task that has come to rest", () => {
  expect(shownOn({ isTTY: false })).toBe(LINE);
});

test("a terminal gets a bar too, which fits its width and goes at the end", () => {
  const bar = "██████████░░░░░░░░░░ 1/2  1 failed, 1 running";
  expect(shownOn({ isTTY: true, columns: bar.length + 1 }).split("\r\x1b[K")).toEqual(["", LINE, bar, bar, ""]);
});
