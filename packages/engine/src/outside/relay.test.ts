import { expect, test } from "vitest";
import { chatFormat } from "./gateway/chat.ts";
import { messagesFormat } from "./gateway/messages.ts";
import { Relay } from "./relay.ts";

const usage = { input: 1, cacheRead: 0, cacheWrite: 0, output: 1 };
const tool = (name) => ({ name, input_schema: { type: "object" } });
const read = (...messages) =>
  messagesFormat.read({
    model: "any",
    max_tokens: 100,
    tools: [
      tool("skill"),
      tool("proofloop_skill"),
      tool("proofloop_ask"),
      { type: "web_search_1", name: "web_search" },
    ],
    messages: [{ role: "user", content: "Go." }, ...messages],
  }).wish;
const THOUGHT = { type: "reasoning", text: "Hm.", opaque: { format: "messages", value: "signed" } };
const ASKS = { type: "tool_call", id: "call_0", name: "ask", arguments: "{}" };

test("the model gets back its own reply and what it was told, which the agent never saw", () => {
  const relay = new Relay();
  const told = [{ role: "user", text: "News." }];
  expect(relay.toModel(read(), told).tools.map(({ name }) => name)).toEqual(["skill", "proofloop_skill", "ask"]);
  const { blocks } = relay.toAgent(read(), told, { blocks: [THOUGHT, ASKS], stop: "complete", usage, cost: 0 });
  expect(blocks).toMatchObject([{ name: "proofloop_ask" }]);

  const [{ id, name }] = blocks;
  const next = read(
    { role: "assistant", content: [{ type: "tool_use", id, name, input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "Yes." }] },
  );
  expect(relay.toModel(next, []).entries.slice(1)).toEqual([
    ...told,
    { role: "assistant", blocks: [THOUGHT, ASKS] },
    { role: "tool", index: 0, text: "Yes.", isError: false },
  ]);
  relay.dropReasoning();
  expect(relay.toModel(next, []).entries[2].blocks).toEqual([ASKS]);
});

test("a call that was cut off never reaches the agent", () => {
  const reply = { blocks: [{ type: "text", text: "So" }, ASKS], stop: "cut_off", usage, cost: 0 };
  expect(new Relay().toAgent(read(), [], reply).blocks).toEqual([{ type: "text", text: "So" }]);
});

test("an image is kept in either format, and one by URL is not fetched", () => {
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
  const ofMessages = read({ role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: [image] }] });
  const content = ["data:image/png;base64,AAAA", "https://example.invalid/a.png"].map((url) => ({
    image_url: { url },
  }));
  const ofChat = chatFormat.read({ model: "any", messages: [{ role: "user", content }] }).wish;
  expect([...ofMessages.images.values()]).toEqual(["AAAA"]);
  expect(ofChat.entries).toEqual(ofMessages.entries.slice(-1));
});
