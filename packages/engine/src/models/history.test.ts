import fc from "fast-check";
import { expect, test } from "vitest";
import type { Entry } from "../protocol/index.ts";
import { requestFor, startHarness, TARGETS } from "../testing/models/harness.ts";
import { loadPlaceholders, toTurns } from "./history.ts";
import { messagesRequest } from "./messages/request.ts";
import { traitsByName } from "./traits.ts";

const text = fc.oneof(fc.constantFrom("", " \n", "\u0085", "a\ud800", "\udc00b", "\0", "🦊"), fc.string());
const opaque = fc.option(
  fc.record({ format: fc.constantFrom("messages", "responses", "chat", "other"), value: fc.jsonValue() }),
  { nil: undefined },
);
const call = fc.record({
  type: fc.constant("tool_call"),
  id: fc.oneof(fc.constantFrom("a", "call00000", "call00001", "functions.read:0", "x".repeat(70)), text),
  name: fc.oneof(fc.constantFrom("read", "a.b", "n".repeat(70)), text),
  arguments: fc.oneof(
    fc.json(),
    text,
    fc.constantFrom('{"a":"\\ud800","\\udc00":1}', '{"a":', `{"a":${"[".repeat(9000)}${"]".repeat(9000)}}`),
  ),
  opaque,
});
const block = fc.oneof(call, fc.record({ type: fc.constantFrom("text", "reasoning"), text, opaque }));
const entry = fc.oneof(
  fc.record({ role: fc.constant("user"), text }),
  fc.record({ role: fc.constant("assistant"), blocks: fc.array(block, { maxLength: 4 }) }),
  fc.record({ role: fc.constant("tool"), index: fc.integer({ min: -1, max: 3 }), text, isError: fc.boolean() }),
);

/** The prompt as sent, less its cache breakpoints and the brackets that close it. */
function promptBytes(raw: string): string {
  return raw.replaceAll(',"cache_control":{"type":"ephemeral"}', "").replace(/["\]}]+$/, "");
}

test.each(Object.entries(TARGETS))(
  "%s takes any history, and each request extends the one before",
  async (_name, target) => {
    const script = () => ({ thinking: "Hm.", text: "So.", calls: [{ name: "read", id: "same12345", input: {} }] });
    const { reply, standIn } = await startHarness(target, { script });
    const foreign = [];
    for (const other of [TARGETS.anthropic, TARGETS.responses, TARGETS.gemini, TARGETS.openrouter, TARGETS.llamacpp]) {
      if (other.api === "messages" && target.api === "messages") continue;
      const { blocks } = await (await startHarness(other, { script })).reply();
      foreign.push({ role: "assistant", blocks }, { role: "assistant", blocks: blocks.slice(1) });
    }
    const additions = fc.array(
      fc.array(fc.oneof({ arbitrary: entry, weight: 4 }, fc.constantFrom(...foreign)), { maxLength: 6 }),
      { minLength: 2, maxLength: 3 },
    );

    await fc.assert(
      fc.asyncProperty(text, additions, async (system, steps) => {
        const entries: Entry[] = [];
        let previous = "";
        for (const added of steps) {
          entries.push(...added);
          const { blocks } = await reply({ system, entries });
          entries.push({ role: "assistant", blocks });
          const sent = promptBytes(standIn.requests.at(-1).raw);
          expect(sent.slice(0, previous.length)).toBe(previous);
          previous = sent;
        }
      }),
      { numRuns: 30 },
    );
    expect(standIn.rejections).toEqual([]);
  },
);

test("a call that was never answered gets an error result, and the others keep theirs", () => {
  const placeholders = loadPlaceholders();
  const blocks = ["a", "a", "b"].map((id) => ({ type: "tool_call", id, name: "bash", arguments: "{}" }));
  const entries = [
    { role: "assistant", blocks },
    { role: "tool", index: 0, text: "ok", isError: false },
    { role: "user", text: "Stop." },
    { role: "tool", index: 2, text: "", isError: false },
  ];
  expect(toTurns({ entries }, /^\w+$/, placeholders).at(-1)).toEqual({
    role: "user",
    results: [
      { callId: "a", text: "ok", isError: false },
      { callId: "call00000", text: placeholders.missingResult, isError: true },
      { callId: "b", text: placeholders.emptyResult, isError: false },
    ],
    inputs: ["Stop."],
  });
});

test("only Anthropic's own server is asked to stream tool input eagerly, and redacted thinking goes back as it came", () => {
  const redacted = {
    type: "reasoning",
    text: "",
    opaque: { format: "messages", value: { signature: "abc", redacted: true } },
  };
  const request = requestFor(TARGETS.anthropic, {
    entries: [{ role: "assistant", blocks: [redacted, { type: "text", text: "Hi." }] }],
  });
  const call = { request, traits: traitsByName("messages", request.model.id), placeholders: loadPlaceholders() };
  const bodyFor = (url) => messagesRequest({ ...call, connection: { url, key: null, api: "messages" } });
  expect(bodyFor("https://api.anthropic.com/").tools[0].eager_input_streaming).toBe(true);
  expect(bodyFor("https://gateway.invalid").tools[0]).not.toHaveProperty("eager_input_streaming");
  expect(bodyFor("https://gateway.invalid").messages[1].content[0]).toEqual({ type: "redacted_thinking", data: "abc" });
});
