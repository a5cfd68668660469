import { expect, test } from "vitest";
import { foldTranscript } from "./transcript.ts";

function fold(events) {
  const entries = [];
  const state = { messages: [], visit: null };
  for (const [place, event] of events.entries())
    foldTranscript(entries, { ...event, seq: place + 1 }, { before: state, after: state, checkpoints: [] });
  return entries;
}

const reply = (text) => ({ type: "model_replied", reply: { stop: "complete", blocks: [{ type: "text", text }] } });
const streamed = (text) => ({ type: "text_streamed", text });
const rewind = (toSeq) => ({ type: "run_rewound", toSeq, messages: 0 });
const standing = (entries) => entries.flatMap(({ kind, text, isUndone }) => (kind === "text" && !isUndone ? text : []));

test("a rewind to a moment that was undone brings its past back, and undoes the other way", () => {
  const once = [reply("a"), reply("b"), reply("c"), rewind(1), reply("d")];
  expect(standing(fold(once))).toEqual(["a", "d"]);
  expect(standing(fold([...once, rewind(2)]))).toEqual(["a", "b"]);
  expect(standing(fold([...once, reply("e"), rewind(5)]))).toEqual(["a", "d"]);
});

test("what a person does while a reply streams does not split it, and a reply that is abandoned goes", () => {
  const aside = { type: "files_edited", edit: { way: "editor", paths: ["a.js"], diff: "" } };
  const events = [streamed("One "), aside, streamed("two")];
  expect(fold(events)).toMatchObject([{ text: "One two", isStreaming: true }, { kind: "edit" }]);
  expect(fold([...events, reply("One two.")])).toMatchObject([{ key: "1", text: "One two." }, { kind: "edit" }]);
  expect(fold([...events, { type: "lease_taken" }])).toMatchObject([{ kind: "edit" }]);
  const hookRan = { type: "hook_ran", report: { outcome: "failed" } };
  const fellBack = { type: "model_fell_back", model: { ref: { provider: "xai", id: "b" } }, reason: "Down." };
  expect(fold([...events, hookRan, fellBack]).map(({ kind }) => kind)).toEqual(["edit", "hook", "fallback"]);
});
