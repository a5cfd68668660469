import { z } from "zod";
import { check } from "./format.ts";
import type { SeenMessage } from "./script.ts";

export const ToolName = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);

export const ToolSchema = z
  .looseObject({ type: z.literal("object") })
  .refine(
    (root) => !("anyOf" in root || "oneOf" in root || "allOf" in root),
    "no anyOf, oneOf or allOf at the top level",
  );

export function checkUniqueNames(names: string[]): string[] {
  check(new Set(names).size === names.length, "tools: Tool names must be unique.");
  return names;
}

/** Requires one result for each call, straight after it, and gives each result the name of its tool. */
export function checkPairs(messages: SeenMessage[]): SeenMessage[] {
  const used = new Set<string>();
  const open = new Map<string, string>();
  const checkNoneOpen = (): void =>
    check(open.size === 0, `Tool calls have no result right after: ${[...open.keys()]}`);

  const named = messages.map((message) => {
    if (message.role === "tool") {
      const name = open.get(message.callId);
      check(name !== undefined, `The tool result ${message.callId} answers no call of the message before it.`);
      open.delete(message.callId);
      return { ...message, name };
    }
    checkNoneOpen();
    for (const call of message.role === "assistant" ? message.calls : []) {
      check(!used.has(call.id), `Tool call ids must be unique: ${call.id}`);
      used.add(call.id);
      open.set(call.id, call.name);
    }
    return message;
  });
  checkNoneOpen();
  return named;
}

/** Where a format lists the parts of one reply one by one, they belong to the same message. */
export function currentReply(messages: SeenMessage[]): SeenMessage & { role: "assistant" } {
  const last = messages.at(-1);
  if (last?.role === "assistant") return last;
  const reply: SeenMessage = { role: "assistant", text: "", calls: [] };
  messages.push(reply);
  return reply;
}
