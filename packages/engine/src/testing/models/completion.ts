import { randomBytes } from "node:crypto";
import type { ScriptedReply } from "./script.ts";

const CHARACTERS_PER_TOKEN = 4;

/** What the model gets to write before its output limit. */
export interface Completion {
  thinking: string;
  text: string;
  calls: { id: string | undefined; name: string; arguments: string }[];
  stop: "end" | "length" | "refusal";
  tokens: number;
}

export function tokensIn(characters: number): number {
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}

export function randomId(length = 24): string {
  return randomBytes(length).toString("hex").slice(0, length);
}

export function complete(reply: ScriptedReply, maxTokens: number | null): Completion {
  const { thinking = "", text = "" } = reply;
  const calls = (reply.calls ?? []).map((call) => ({
    id: call.id,
    name: call.name,
    arguments: "rawArguments" in call ? call.rawArguments : JSON.stringify(call.input),
  }));
  const wanted = calls.reduce((sum, call) => sum + call.arguments.length, thinking.length + text.length);
  const withheld = reply.fault === "max_tokens_in_call" ? Math.ceil((calls.at(-1)?.arguments.length ?? 0) / 3) : 0;
  const allowed = Math.min(wanted - withheld, (maxTokens ?? Infinity) * CHARACTERS_PER_TOKEN);

  let left = allowed;
  const write = (part: string): string => {
    const written = part.slice(0, Math.max(left, 0));
    left -= part.length;
    return written;
  };
  return {
    thinking: write(thinking),
    text: write(text),
    calls: calls.flatMap((call) => (left < 0 ? [] : [{ ...call, arguments: write(call.arguments) }])),
    stop: reply.refusal ? "refusal" : allowed < wanted ? "length" : "end",
    tokens: Math.max(1, tokensIn(allowed)),
  };
}
