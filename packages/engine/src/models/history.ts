import { readFileSync } from "node:fs";
import { z } from "zod";
import type { ModelRequest } from "../ports/models.ts";
import type { Block, ImageType, ToolCallBlock } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";
import { type JsonObject, parseObject, sendable } from "./json.ts";
import { memo } from "./memo.ts";

const Placeholders = z.record(
  z.enum(["missingResult", "emptyResult", "userTurn", "assistantTurn", "probe", "unseenImage"]),
  z.string().min(1),
);
export type Placeholders = z.infer<typeof Placeholders>;

export function loadPlaceholders(): Placeholders {
  const path = assetPath("prompts", "placeholders.yaml");
  return parseYaml(Placeholders, readFileSync(path, "utf8"), path);
}

/** `arguments` is always a JSON object, and `input` is that object. */
type SentCall = ToolCallBlock & { input: JsonObject };
export type SentBlock = Exclude<Block, ToolCallBlock> | SentCall;

interface SentImage {
  mediaType: ImageType;
  /** In base 64. */
  data: string;
}

export function dataUrl({ mediaType, data }: SentImage): string {
  return `data:${mediaType};base64,${data}`;
}

export interface UserTurn {
  role: "user";
  results: { callId: string; text: string; isError: boolean }[];
  inputs: (string | SentImage)[];
}
type Turn = UserTurn | { role: "assistant"; blocks: SentBlock[] };

export function isBlank(text: string): boolean {
  // Python's idea of white space, which servers go by, is wider than JavaScript's.
  return !/[^\s\p{Cc}]/u.test(text);
}

function mendBlock(block: Block): SentBlock {
  if (block.type !== "tool_call") return { ...block, text: block.text.toWellFormed() };
  const input = sendable(parseObject(block.arguments) ?? {});
  const name = block.name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
  return { ...block, name, arguments: JSON.stringify(input), input };
}

const mendReply = memo((blocks: Block[]): SentBlock[] => {
  const sent = blocks.filter((block) => block.type !== "text" || !isBlank(block.text)).map(mendBlock);
  // Reasoning that led to nothing, as at the output limit, is refused by both vendors.
  return sent.slice(0, sent.findLastIndex((block) => block.type !== "reasoning") + 1);
});

/** Keeps an id that fits and is new. A replacement depends only on earlier calls, so it never changes. */
function createIds(pattern: RegExp): (block: SentBlock) => SentBlock {
  const used = new Set<string>();
  let replaced = 0;
  return (block) => {
    if (block.type !== "tool_call") return block;
    let { id } = block;
    while (!pattern.test(id) || used.has(id)) id = `call${(replaced++).toString(36).padStart(5, "0")}`;
    used.add(id);
    return id === block.id ? block : { ...block, id };
  };
}

/**
 * Any history as turns that every provider takes: the first and last are the user's, roles alternate, nothing is
 * blank, and each call has one result in the next turn. What was sent before a reply stays as it was sent.
 */
export function toTurns(
  { entries, images }: Pick<ModelRequest, "entries" | "images">,
  idPattern: RegExp,
  placeholders: Placeholders,
): Turn[] {
  const withUsableId = createIds(idPattern);
  let open: UserTurn = { role: "user", results: [], inputs: [] };
  const turns: Turn[] = [open];
  let unanswered = new Map<number, UserTurn["results"][number]>();
  const close = (): void => {
    if (open.results.length + open.inputs.length === 0) open.inputs.push(placeholders.userTurn);
    unanswered = new Map();
  };

  for (const entry of entries) {
    if (entry.role === "user") {
      for (const { blob, mediaType } of entry.images ?? []) {
        const data = images?.get(blob);
        open.inputs.push(data ? { mediaType, data } : placeholders.unseenImage);
      }
      if (!isBlank(entry.text)) open.inputs.push(entry.text.toWellFormed());
    } else if (entry.role === "tool") {
      const result = unanswered.get(entry.index);
      if (!result) continue;
      unanswered.delete(entry.index);
      result.text = isBlank(entry.text) ? placeholders.emptyResult : entry.text.toWellFormed();
      result.isError = entry.isError;
    } else {
      close();
      const blocks = mendReply(entry.blocks).map(withUsableId);
      if (blocks.length === 0) continue;
      const results = blocks
        .filter((block) => block.type === "tool_call")
        .map(({ id }) => ({ callId: id, text: placeholders.missingResult, isError: true }));
      unanswered = new Map(results.entries());
      open = { role: "user", results, inputs: [] };
      turns.push({ role: "assistant", blocks }, open);
    }
  }
  close();
  return turns;
}

/** Gives a reader of what blocks keep for one format. It gives null for another's, and for what it can't read. */
export function opaqueReader<Kept extends object>(
  format: string,
  schema: z.ZodType<Kept>,
): (block: Block) => Kept | null {
  return memo(({ opaque }: Block) =>
    opaque?.format === format ? (schema.safeParse(opaque.value).data ?? null) : null,
  );
}
