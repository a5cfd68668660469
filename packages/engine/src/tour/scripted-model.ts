import { setTimeout } from "node:timers/promises";
import { required } from "../core/state.ts";
import type { ModelOutcome, ModelRequest, Models, ReplyStream } from "../ports/models.ts";
import { type Block, isScripted, NO_USAGE } from "../protocol/index.ts";
import { readTourScript } from "./script.ts";

/** Slow enough for a person to follow. */
const WORD_MS = 35;
const PAUSE_MS = 250;

async function recite({ tools, entries }: ModelRequest, { signal, onText }: ReplyStream): Promise<ModelOutcome> {
  const script = readTourScript();
  const replies = required(tools.map(({ name }) => script.replies[name]).find(Boolean), "script for this agent");
  const turn = entries.filter(({ role }) => role === "assistant").length;
  const { text, calls } = replies[turn] ?? {
    ...required(replies.at(-1), "scripted reply"),
    text: script.out_of_script,
  };
  for (const word of text.split(/(?<= )/)) {
    onText(word);
    await setTimeout(WORD_MS, undefined, { signal });
  }
  await setTimeout(PAUSE_MS, undefined, { signal });
  const blocks = calls.map(
    ({ name, input }, index): Block => ({
      type: "tool_call",
      id: `${turn}_${index}`,
      name,
      arguments: JSON.stringify(input),
    }),
  );
  if (text) blocks.unshift({ type: "text", text });
  return { reply: { blocks, stop: "complete", usage: NO_USAGE, cost: 0 } };
}

/** The real models, and beside them the tour's script, which is free. */
export function withTourModel(models: Models): Models {
  return {
    ...models,
    call: (connection, request, stream) =>
      isScripted(request.model) ? recite(request, stream) : models.call(connection, request, stream),
    rates: (model) => (isScripted(model) ? { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } : models.rates(model)),
  };
}
