import { expect, test } from "vitest";
import { parseModel } from "./providers.ts";

test.each([
  ["claude-opus-5-6", "anthropic", "claude-opus-5-6"],
  [" OpenAI/gpt-6-luna\n", "openai", "gpt-6-luna"],
  ["ollama/hf.co/Team/Model:Q4_K_M", "local", "hf.co/Team/Model:Q4_K_M"],
  ["llamacpp/a.gguf", "local", "a.gguf"],
])("%j is a model", (name, provider, id) => {
  expect(parseModel(name)).toEqual({ provider, id });
});

test.each(["", "gpt-6-luna", "openai/", "/x", "tour/scripted", "constructor/x"])(
  "%j is refused with the fix",
  (name) => {
    expect(() => parseModel(name)).toThrow(
      expect.objectContaining({ code: "invalid_input", message: expect.stringContaining("Write provider/model") }),
    );
  },
);

test.each(["local/a\0b", "local/\ud800", `local/${"x".repeat(300)}`])("a name has limits (%#)", (name) => {
  expect(() => parseModel(name)).toThrow("one line of at most 300");
});
