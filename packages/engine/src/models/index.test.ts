import { describe, expect, test } from "vitest";
import type { Entry } from "../protocol/index.ts";
import { Reply } from "../protocol/index.ts";
import { startHarness, TARGETS } from "../testing/models/harness.ts";

const { anthropic, responses, chat } = TARGETS;
const formats = Object.entries({ anthropic, responses, chat });
const text = "Größe: 日本語 🦊 $& \\u0041\n\ndata: [DONE]\n\n".repeat(3);
const calls = [
  { name: "read", input: { path: "ü/🦊.ts" } },
  { name: "read", input: {} },
];
const callsOf = (reply) => reply.blocks.filter((block) => block.type === "tool_call");
const lastBody = (standIn) => JSON.parse(standIn.requests.at(-1).raw);

describe.each(Object.entries(TARGETS))("%s", (_name, target) => {
  test.each([true, false])("holds a conversation with tools and reasoning (streamed: %s)", async (streams) => {
    const { reply, standIn } = await startHarness(target, {
      streams,
      script: () => ({ thinking: "Let me look.", text, calls }),
    });
    const entries: Entry[] = [{ role: "user", text: "Fix it. ".repeat(1000) }];
    const usages = [];
    for (let turn = 0; turn < 3; turn++) {
      const pieces = [];
      const answer = Reply.parse(await reply({ entries }, { onText: (piece) => pieces.push(piece) }));
      expect(pieces.join("")).toBe(text);
      expect(pieces.length > 1).toBe(streams);
      expect(answer.stop).toBe("complete");
      expect(answer.blocks).toContainEqual(expect.objectContaining({ type: "text", text }));
      expect(callsOf(answer).map((call) => ({ name: call.name, input: JSON.parse(call.arguments) }))).toEqual(calls);
      usages.push(answer.usage);
      entries.push(
        { role: "assistant", blocks: answer.blocks },
        { role: "tool", index: 1, text: "second", isError: true },
        { role: "user", text: "Mind the tests." },
        { role: "tool", index: 0, text: "first", isError: false },
      );
    }

    const last = standIn.requests.at(-1);
    expect(last).toMatchObject({ system: "You fix bugs.", submitTool: "submit_work", maxOutputTokens: 8000 });
    expect(last.messages.filter(({ role }) => role === "tool").map((result) => result.text)).toEqual([
      "first",
      "second",
      "first",
      "second",
    ]);
    const [first, second, third] = usages;
    expect(first.cacheRead).toBe(0);
    expect(third.cacheRead).toBe(second.input + second.cacheRead + second.cacheWrite);
  });

  test("reports a call that met the output limit as cut off, and doesn't mend it", async () => {
    const input = { path: "a.txt", content: "line\n".repeat(500) };
    const { reply } = await startHarness(target, { script: () => ({ calls: [{ name: "write", input }] }) });
    const answer = await reply({ maxOutputTokens: 100 });
    expect(answer).toMatchObject({ stop: "cut_off", usage: { output: 100 } });
    expect(callsOf(answer)[0].arguments).toBe(JSON.stringify(input).slice(0, 400));
  });

  test("counts 800 cached tokens once, and reasoning as output", async () => {
    const usage = { input: 200, cacheRead: 800, cacheWrite: 0, output: 50 };
    const { reply } = await startHarness(target, {
      script: () => ({ thinking: "Let me think.", text: "Done.", usage }),
    });
    expect((await reply()).usage).toEqual(usage);
  });
});

test.each([
  [
    "chat",
    { choices: [{ message: { content: "Done." }, finish_reason: "stop" }] },
    { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 800 }, completion_tokens: 50 },
  ],
  [
    "responses",
    { status: "completed", output: [] },
    { input_tokens: 1000, input_tokens_details: { cached_tokens: 800 }, output_tokens: 50 },
  ],
  [
    "anthropic",
    { type: "message", content: [], stop_reason: "end_turn" },
    { input_tokens: 200, cache_read_input_tokens: 800, output_tokens: 50 },
  ],
])("%s's own fields for 800 cached tokens add up to 1,050", async (name, body, usage) => {
  const httpError = { status: 200, body: { ...body, usage } };
  const { reply } = await startHarness(TARGETS[name], { script: () => ({ httpError }) });
  expect((await reply()).usage).toEqual({ input: 200, cacheRead: 800, cacheWrite: 0, output: 50 });
});

test.each([
  ["anthropic", /"type":"thinking","thinking":"Let me look.","signature":"\w+\./],
  ["responses", /"type":"reasoning".*"encrypted_content":"\w+.*"phase":"commentary".*"id":"fc_/],
  ["gemini", /"thought_signature":"signed-/],
  ["openrouter", /"reasoning_details":\[\{"type":"reasoning.text","index":0,"text":"Let me look."\}\]/],
  ["llamacpp", /"reasoning_content":"Let me look."/],
])("%s gets its reasoning back", async (name, sign) => {
  const { reply, standIn } = await startHarness(TARGETS[name], {
    script: () => ({ thinking: "Let me look.", text, calls }),
  });
  const { blocks } = await reply();
  await reply({
    entries: [
      { role: "user", text: "Fix the parser." },
      { role: "assistant", blocks },
    ],
  });
  expect(standIn.requests[1].raw).toMatch(sign);
});

test.each([true, false])("Mistral's reasoning is read from among its content (streamed: %s)", async (streams) => {
  const { reply } = await startHarness(TARGETS.mistral, {
    streams,
    script: () => ({ thinking: "Let me look.", text }),
  });
  expect((await reply()).blocks).toMatchObject([
    { type: "reasoning", text: "Let me look." },
    { type: "text", text },
  ]);
});

test("a reply that Gemini's filter cut short is refused, not complete", async () => {
  const { reply } = await startHarness(TARGETS.gemini, { script: () => ({ refusal: true, text: "Half" }) });
  expect((await reply()).stop).toBe("refused");
});

describe.each(formats)("%s", (_name, target) => {
  test.each([
    [{}, { stop: "complete", blocks: [] }],
    [{ refusal: true, text: "No." }, { stop: "refused" }],
    [{ calls, fault: "max_tokens_in_call" }, { stop: "cut_off" }],
  ])("reads %j", async (scripted, expected) => {
    const { reply } = await startHarness(target, { script: () => scripted });
    expect(await reply()).toMatchObject(expected);
  });

  test("hands on arguments that aren't JSON as they were written", async () => {
    const { reply } = await startHarness(target, {
      script: () => ({ calls: [{ name: "read", rawArguments: "{path: a" }] }),
    });
    expect(callsOf(await reply())[0].arguments).toBe("{path: a");
  });

  test.each([true, false])("works with a gateway that has one route and no usage (streamed: %s)", async (streams) => {
    const options = { gateway: true, streams, reportsUsage: false, script: () => ({ text: "x".repeat(400) }) };
    const { reply, standIn } = await startHarness(target, options);
    const request = {
      model: { ...target.model, id: "team/house:v2" },
      entries: [{ role: "user", text: "y".repeat(40_000) }],
    };
    await reply(request);
    const { usage, cost } = await reply(request);
    expect(usage.output).toBe(100);
    expect(usage.input / 10_000).toBeCloseTo(1, 1);
    expect(cost).toBeNull();
    expect(Object.keys(lastBody(standIn)).join()).not.toMatch(/thinking|reasoning|output_config|include/);
    expect(standIn.lookups).toEqual([]);
  });

  test("needs no key for a server that has none, and then sends none", async () => {
    const { reply, standIn, connection } = await startHarness(target, { key: null });
    connection.key = null;
    await reply();
    expect(Object.keys(standIn.requests[0].headers).join()).not.toMatch(/authorization|api-key/);
  });

  test("takes a key and a URL as they are pasted", async () => {
    const { reply, connection } = await startHarness(target);
    Object.assign(connection, { key: ` ${connection.key}\r\n`, url: `${connection.url}/ ` });
    expect((await reply()).stop).toBe("complete");
  });

  test("rejects when aborted in mid-stream", async () => {
    const { call } = await startHarness(target, { script: () => ({ text, hold: new Promise(() => {}) }) });
    const cancel = new AbortController();
    const reason = new Error("cancelled");
    await expect(call({}, { signal: cancel.signal, onText: () => cancel.abort(reason) })).rejects.toBe(reason);
    await expect(call({}, { signal: cancel.signal })).rejects.toBe(reason);
  });
});

test.each([
  [
    "messages",
    "claude-sonnet-5-6",
    { max_tokens: 128_000, thinking: { type: "adaptive", display: "summarized" }, output_config: { effort: "medium" } },
  ],
  ["messages", "claude-haiku-4-5", { max_tokens: 64_000 }],
  ["responses", "gpt-6.2-sol", { max_output_tokens: 128_000, reasoning: { effort: "medium" } }],
  ["responses", "gpt-4o", { max_output_tokens: 16_384 }],
  ["chat", "gpt-6-luna", { max_completion_tokens: 128_000, reasoning_effort: "none" }],
  ["chat", "gpt-5.4", { max_completion_tokens: 128_000 }],
  ["chat", "o4-mini", { max_completion_tokens: 100_000, reasoning_effort: "medium" }],
  ["chat", "gpt-oss:20b", { max_tokens: 32_000 }],
])("over %s, %s is sent only the settings that it takes", async (api, id, settings) => {
  const { reply, standIn } = await startHarness({ api, model: { provider: "openai", id } });
  await reply({ maxOutputTokens: 1_000_000 });
  const sent = Object.entries(lastBody(standIn)).filter(([field]) =>
    /^(max_|thinking|reasoning|output_config)/.test(field),
  );
  expect(Object.fromEntries(sent)).toEqual(settings);
});

test("what Anthropic says of a model outranks its name, and is asked once", async () => {
  const id = "claude-next-9";
  const { reply, standIn } = await startHarness(
    { api: "messages", model: { provider: "anthropic", id } },
    { models: [id], describesModels: () => true },
  );
  const limitSent = async () => {
    await reply({ maxOutputTokens: 100_000 });
    return lastBody(standIn).max_tokens;
  };
  await expect.poll(limitSent).toBe(64_000);
  expect(lastBody(standIn).thinking).toBeUndefined();
  expect(standIn.lookups).toEqual([`/v1/models/${id}`]);
});

test("Claude's cache is found again after a reply with more than 20 blocks", async () => {
  const { reply } = await startHarness(anthropic, { script: () => ({ calls: Array(30).fill(calls[0]) }) });
  const entries: Entry[] = [{ role: "user", text: "Fix it. ".repeat(1000) }];
  const first = await reply({ entries });
  const second = await reply({ entries: [...entries, { role: "assistant", blocks: first.blocks }] });
  expect(first.usage.cacheWrite).toBeGreaterThan(2000);
  expect(second.usage.cacheRead).toBe(first.usage.cacheWrite);
});

test("a changed prompt makes Claude's reasoning stale, and the conversation goes on without it", async () => {
  const { reply, failure } = await startHarness(anthropic);
  const { blocks } = await reply();
  const changed = (kept) => ({
    system: "Changed.",
    entries: [
      { role: "user", text: "Fix the parser." },
      { role: "assistant", blocks: kept },
    ],
  });
  expect((await failure(changed(blocks))).kind).toBe("stale_reasoning");
  expect((await reply(changed(blocks.filter(({ type }) => type !== "reasoning")))).stop).toBe("complete");
});

test("a tool's schema loses what providers refuse, and keeps fields that share a keyword's name", async () => {
  const { reply, standIn } = await startHarness(anthropic);
  const inputSchema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    anyOf: [
      { properties: { nullable: { type: "array", items: { type: "string", nullable: true } } } },
      { properties: { size: { type: "integer", minimum: 1, "x-order": 2 } } },
    ],
  };
  await reply({ tools: [{ name: "query", description: "Asks.", inputSchema }] });
  expect(lastBody(standIn).tools[0].input_schema).toEqual({
    type: "object",
    properties: { nullable: { type: "array", items: { type: "string" } }, size: { type: "integer", minimum: 1 } },
  });
});
