import { readFileSync } from "node:fs";
import { z } from "zod";
import type { Block, Entry, ToolCallBlock } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";
import { type JsonObject, parseObject, sendable } from "./json.ts";

const Placeholders = z.record(
  z.enum(["missingResult", "emptyResult", "userTurn", "assistantTurn", "probe"]),
  z.string().min(1),
);
export type Placeholders = z.infer<typeof Placeholders>;

export function loadPlaceholders(): Placeholders {
  const path = assetPath("prompts", "placeholders.yaml");
  return parseYaml(Placeholders, readFileSync(path, "utf8"), path);
}

/** `arguments` is always a JSON object, and `input` is that object. */
export type SentCall = ToolCallBlock & { input: JsonObject };
export type SentBlock = Exclude<Block, ToolCallBlock> | SentCall;

export interface UserTurn {
  role: "user";
  results: { callId: string; text: string; isError: boolean }[];
  texts: string[];
}
export type Turn = UserTurn | { role: "assistant"; blocks: SentBlock[] };

export function isBlank(text: string): boolean {
  // Python's idea of white space, which servers go by, is wider than JavaScript's.
  return !/[^\s\p{Cc}]/u.test(text);
}

type MendedCall = Pick<SentCall, "name" | "arguments" | "input">;

/** Every request holds every earlier call, so each is parsed only once. */
const mendedCalls = new WeakMap<ToolCallBlock, MendedCall>();

function mendCall(block: ToolCallBlock): MendedCall {
  const known = mendedCalls.get(block);
  if (known) return known;
  const input = sendable(parseObject(block.arguments) ?? {});
  const name = block.name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
  const mended = { name, arguments: JSON.stringify(input), input };
  mendedCalls.set(block, mended);
  return mended;
}

/** Keeps an id that fits and is new. A replacement depends only on earlier calls, so it never changes. */
function createIds(pattern: RegExp): (wanted: string) => string {
  const used = new Set<string>();
  let replaced = 0;
  return (wanted) => {
    let id = wanted;
    while (!pattern.test(id) || used.has(id)) id = `call${(replaced++).toString(36).padStart(5, "0")}`;
    used.add(id);
    return id;
  };
}

function sendableBlocks(blocks: Block[], idFor: (wanted: string) => string): SentBlock[] {
  const sent = blocks
    .filter((block) => block.type !== "text" || !isBlank(block.text))
    .map((block): SentBlock => {
      if (block.type !== "tool_call") return { ...block, text: block.text.toWellFormed() };
      return { ...block, ...mendCall(block), id: idFor(block.id) };
    });
  // Reasoning that led to nothing, as at the output limit, is refused by both vendors.
  return sent.slice(0, sent.findLastIndex((block) => block.type !== "reasoning") + 1);
}

/**
 * Any history as turns that every provider takes: the first and last are the user's, roles alternate, nothing is
 * blank, and each call has one result in the next turn. What was sent before a reply stays as it was sent.
 */
export function toTurns(entries: readonly Entry[], idPattern: RegExp, placeholders: Placeholders): Turn[] {
  const idFor = createIds(idPattern);
  let open: UserTurn = { role: "user", results: [], texts: [] };
  const turns: Turn[] = [open];
  let unanswered = new Map<number, UserTurn["results"][number]>();
  const close = (): void => {
    if (open.results.length + open.texts.length === 0) open.texts.push(placeholders.userTurn);
    unanswered = new Map();
  };

  for (const entry of entries) {
    if (entry.role === "user") {
      if (!isBlank(entry.text)) open.texts.push(entry.text.toWellFormed());
    } else if (entry.role === "tool") {
      const result = unanswered.get(entry.index);
      if (!result) continue;
      unanswered.delete(entry.index);
      result.text = isBlank(entry.text) ? placeholders.emptyResult : entry.text.toWellFormed();
      result.isError = entry.isError;
    } else {
      close();
      const blocks = sendableBlocks(entry.blocks, idFor);
      if (blocks.length === 0) continue;
      const results = blocks
        .filter((block) => block.type === "tool_call")
        .map(({ id }) => ({ callId: id, text: placeholders.missingResult, isError: true }));
      unanswered = new Map(results.entries());
      open = { role: "user", results, texts: [] };
      turns.push({ role: "assistant", blocks }, open);
    }
  }
  close();
  return turns;
}

/** What a block keeps for this format, or null when it came from another or can't be read. */
export function opaqueOf<Schema extends z.ZodType>(
  block: Block,
  format: string,
  schema: Schema,
): z.output<Schema> | null {
  return block.opaque?.format === format ? (schema.safeParse(block.opaque.value).data ?? null) : null;
}
