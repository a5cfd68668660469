import { expect, test } from "vitest";
import { redact } from "./redaction.ts";

test.each(["sk-made-up-0123456789", 'with"quote\\and$&-0123'])("%s is blanked at any depth", (key) => {
  expect(redact([{ text: `a ${key} b ${key}`, count: 1 }], [key])).toEqual([
    { text: "a [key removed] b [key removed]", count: 1 },
  ]);
});

test("a local server's placeholder is no secret, and stays in the text", () => {
  expect(redact({ text: "Install ollama." }, ["ollama"])).toEqual({ text: "Install ollama." });
});
