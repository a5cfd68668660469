import { expect, onTestFinished, test } from "vitest";
import { startModelStandIn } from "./index.ts";

const HEADERS = { authorization: "Bearer key", "anthropic-version": "2026-10-21" };
const user = { role: "user", content: "Hi." };
const assistant = (...content) => ({ role: "assistant", content });
const use = (id) => ({ type: "tool_use", id, name: "read", input: {} });
const result = (id) => ({ type: "tool_result", tool_use_id: id, content: "ok" });
const from = (...content) => ({ role: "user", content });
const words = { type: "text", text: "So." };
const tool = (input_schema, name = "read") => ({ name, input_schema });
const object = { type: "object" };
const claude = { model: "claude-sonnet-5-6", max_tokens: 100, messages: [user] };

async function start(path, options = {}) {
  const standIn = await startModelStandIn({
    key: "key",
    script: () => ({ text: "Größe" }),
    contextWindow: 1000,
    ...options,
  });
  onTestFinished(standIn.close);
  const post = (body, headers = HEADERS) =>
    fetch(`${standIn.url}/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  /** "accepted", or why not. */
  const verdict = async (body, headers) =>
    (await post(body, headers)).ok ? "accepted" : standIn.rejections.at(-1).message;
  return { post, verdict };
}

test.each([
  [{}, /accepted/],
  [{ messages: [user, assistant(use("a")), from(result("a"), words)] }, /accepted/],
  [{ model: "claude-nope" }, /model: claude-nope/],
  [{ temperature: 0 }, /temperature/],
  [{ max_tokens: 200_000 }, /max_tokens/],
  [{ tool_choice: { type: "any" } }, /forced/],
  [{ thinking: { type: "enabled", budget_tokens: 1024 } }, /only adaptive/],
  [{ model: "claude-haiku-4-5", thinking: { type: "adaptive" } }, /not supported/],
  [{ model: "claude-haiku-4-5", output_config: { effort: "low" } }, /effort/],
  [{ messages: [user, assistant(words)] }, /prefill/],
  [{ messages: [user, assistant(use("a")), user] }, /no result/],
  [{ messages: [user, assistant(use("a")), from(words, result("a"))] }, /no result/],
  [{ messages: [from(result("a"))] }, /answers no call/],
  [{ messages: [user, assistant(use("a"), use("a")), from(result("a"))] }, /unique/],
  [{ messages: [user, assistant(use("a.b")), from(result("a.b"))] }, /pattern/],
  [{ messages: [user, assistant(use("a")), from({ ...result("a"), content: "", is_error: true })] }, /empty/],
  [{ messages: [{ role: "user", content: " " }] }, /non-whitespace/],
  [{ messages: [from()] }, /Too small/],
  [{ messages: [{ role: "user", content: "\ud800" }] }, /surrogate/],
  [{ messages: [from(...Array(5).fill({ ...words, cache_control: { type: "ephemeral" } }))] }, /maximum of 4/],
  [{ system: "x".repeat(5000) }, /too long/],
  [{ tools: [tool(object, "a b")] }, /pattern/],
  [{ tools: [tool(object), tool(object)] }, /unique/],
  [{ tools: [tool({ ...object, anyOf: [] })] }, /top level/],
  [{ tools: [tool({ ...object, properties: { a: { nullable: true } } })] }, /unknown keyword/],
])("Messages, case %#", async (change, expected) => {
  const { verdict } = await start("messages");
  expect(await verdict({ ...claude, ...change })).toMatch(expected);
});

test("Messages needs a key, in either header, and a version", async () => {
  const { verdict } = await start("messages");
  expect(await verdict(claude, { "anthropic-version": "1", "x-api-key": "key" })).toBe("accepted");
  expect(await verdict(claude, { "anthropic-version": "1" })).toMatch(/API key/);
  expect(await verdict(claude, { authorization: "Bearer key" })).toMatch(/version/);
});

test("a signature binds all that came before its block", async () => {
  const { post, verdict } = await start("messages");
  const messages = [user];
  for (let turn = 0; turn < 3; turn++) {
    const { content } = await (await post({ ...claude, messages })).json();
    messages.push(assistant(content[0], words), user);
  }
  const without = (...at) => messages.map((message, index) => (at.includes(index) ? assistant(words) : message));
  for (const safe of [messages, without(1), without(5), without(1, 3, 5)]) {
    expect(await verdict({ ...claude, messages: safe })).toBe("accepted");
  }
  for (const change of [
    { system: "New." },
    { tools: [tool(object)] },
    { messages: messages.with(0, from(words)) },
    { messages: without(3) },
  ]) {
    expect(await verdict({ ...claude, messages, ...change })).toMatch(/different conversation/);
  }
});

test("Responses wants each item of a reply back, and each call answered", async () => {
  const { post, verdict } = await start("responses", {
    script: () => ({ calls: [{ name: "read", id: "a", input: {} }] }),
  });
  const body = (...items) => ({ model: "gpt-6-luna", input: [user, ...items] });
  const [reasoning, call] = (await (await post(body())).json()).output;
  const output = { type: "function_call_output", call_id: "a", output: "ok" };
  expect(await verdict(body(reasoning, call, output))).toBe("accepted");
  expect(await verdict(body(reasoning, call))).toMatch(/no result/);
  expect(await verdict(body(call, output))).toMatch(/required 'reasoning' item/);
  expect(await verdict(body(reasoning, user))).toMatch(/following item/);
  expect(await verdict({ ...body(), temperature: 1 })).toMatch(/temperature/);
});

const tools = [{ type: "function", function: { name: "read", parameters: object } }];
const exchange = (id, text = "{}") => [
  user,
  { role: "assistant", tool_calls: [{ id, type: "function", function: { name: "read", arguments: text } }] },
  { role: "tool", tool_call_id: id, content: "ok" },
];

test.each([
  ["openai", { tools, reasoning_effort: "none", messages: exchange("a") }, /accepted/],
  ["openai", { tools }, /Function tools/],
  ["openai", { max_tokens: 10 }, /max_completion_tokens/],
  ["openai", { temperature: 1 }, /temperature/],
  ["openai", { messages: exchange("a").slice(0, 2) }, /no result/],
  ["openai", { messages: exchange("a".repeat(41)) }, /Too big/],
  ["mistral", { messages: exchange("abcde1234") }, /accepted/],
  ["mistral", { messages: exchange("call_1") }, /length of 9/],
  ["mistral", { messages: [...exchange("abcde1234"), user] }, /after role 'tool'/],
  ["mistral", { max_completion_tokens: 10 }, /Extra inputs/],
  ["gemini", { messages: exchange("a") }, /thought_signature/],
  ["ollama", { messages: exchange("a", "{") }, /arguments/],
  ["llamacpp", { messages: [user, user] }, /alternate/],
])("chat as %s, case %#", async (dialect, change, expected) => {
  const { verdict } = await start("chat/completions", { dialect });
  expect(await verdict({ model: "gpt-6-luna", messages: [user], ...change })).toMatch(expected);
});
